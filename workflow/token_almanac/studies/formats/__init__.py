"""The formats study: how many tokens records take in each format, by size and by language."""
