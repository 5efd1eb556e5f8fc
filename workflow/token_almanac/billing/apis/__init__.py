"""Read the request body of each API into one common type, `Conversation`."""
