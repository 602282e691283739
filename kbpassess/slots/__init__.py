"""The relations that an evaluation asks for, as data that its admins edit."""
