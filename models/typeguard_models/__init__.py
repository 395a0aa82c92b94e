"""Weights, and the networks, simulator, training and evaluation that make them."""
