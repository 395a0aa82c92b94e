"""What everyday use has shown: its totals on disk, the reports made of them, and the sensitivity that they suggest."""
