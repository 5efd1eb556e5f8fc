"""The config: its schema, and how a user's file is laid over the defaults."""
