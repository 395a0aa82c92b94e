"""Calibrates and measures the drawing recognisers, and runs the two papers that they are compared with."""
