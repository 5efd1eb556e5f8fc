"""How each family of models writes a conversation into its prompt."""
