"""The daemon: its policy, its senses and its socket. `client` and `protocol` import nothing heavy."""
