"""Error rates of the recognisers and the engine."""
