"""Errors, safe file handling, progress bars and the parsers that every other package uses."""
