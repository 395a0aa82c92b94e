"""Training of the encoders. Needs the `train` extra."""
