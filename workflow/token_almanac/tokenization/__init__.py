"""Load tokenizers of every format behind one Tokenizer protocol, and count and split text."""
