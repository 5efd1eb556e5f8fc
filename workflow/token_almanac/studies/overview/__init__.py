"""The tables that every run has: its tokenizers, and how they tokenize the samples."""
