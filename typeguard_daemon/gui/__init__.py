"""The tray, its window and the drawing check, and what they share with the wizard."""
