"""Parsers for users' data files. They keep values as written: `01234` stays text."""
