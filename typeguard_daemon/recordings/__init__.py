"""Recordings in memory, and the files that hold them."""
