"""Named, frozen copies of the key, and the differences between them."""
