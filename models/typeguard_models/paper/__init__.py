"""The StyleNet paper's experiments: `python -m typeguard_models.paper DATA CACHE`."""
