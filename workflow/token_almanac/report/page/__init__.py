"""A run's report page: one HTML file, rendered from the run folder alone. Start at render.py."""
