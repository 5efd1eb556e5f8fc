"""The config: its schema, and how a user's file is merged over the defaults."""
