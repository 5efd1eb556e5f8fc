"""Users' data files, read without retyping a value."""
