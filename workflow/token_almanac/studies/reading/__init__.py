"""Whether a model still reads the records in each format."""
