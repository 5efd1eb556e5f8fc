"""Whole requests to a model: reading them, counting them, and saying where a bill goes."""
