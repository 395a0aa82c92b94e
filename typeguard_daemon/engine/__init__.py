"""From timestamped input to trust and the decision to lock. Knows nothing of the OS or of files."""
