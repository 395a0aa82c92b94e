"""The operating system: lockers, key listeners, idle monitors, notifications and autostart."""
