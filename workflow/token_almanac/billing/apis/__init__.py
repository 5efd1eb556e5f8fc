"""One reader for each API's request body. Each leads to a Conversation."""
