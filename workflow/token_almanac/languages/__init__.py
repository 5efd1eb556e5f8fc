"""A language's tag, name and script, whatever label a corpus or a user gives it."""
