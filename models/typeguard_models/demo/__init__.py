"""The demo: its story, and the ways to show it."""
