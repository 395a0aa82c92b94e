"""One recogniser for each kind of recording, behind one interface."""
