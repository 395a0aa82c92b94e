"""Physical key presses from each kind of desktop."""
