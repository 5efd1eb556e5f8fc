"""One Tokenizer protocol over rank files, tokenizer.json, SentencePiece and provider APIs."""
