"""The daemon: its lock policy, and the parts that carry out its actions."""
