"""Installs the Windows package for every user, and removes it. It runs on the package's own Python."""
