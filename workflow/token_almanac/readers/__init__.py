"""Users' JSON and delimited files, read without retyping a value."""
