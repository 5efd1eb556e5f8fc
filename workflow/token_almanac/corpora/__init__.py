"""Bytes to aligned texts, records and plain documents."""
