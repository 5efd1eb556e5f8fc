"""Published runs: their folders and tables, and how to open, verify, compare and cite them."""
