"""Toy tokenizers and their budget curves."""
