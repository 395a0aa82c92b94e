"""The encoders, in PyTorch."""
