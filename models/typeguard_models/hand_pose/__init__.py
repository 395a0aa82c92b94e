"""Exports MediaPipe's hand networks to the shipped ONNX files."""
