"""The passdoodle classifiers of "distinctive touch", built on Rubine's gesture features."""
