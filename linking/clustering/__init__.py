"""Groups the mentions that have no entry by what they refer to, one name at a time."""
