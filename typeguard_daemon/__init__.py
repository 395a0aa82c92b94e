"""TypeGuard: locks the screen when the typist is no longer the owner."""
