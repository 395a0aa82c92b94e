"""Builds the packages. It is no part of what users install."""
