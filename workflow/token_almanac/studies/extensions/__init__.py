"""The extensions study: how far adding tokens to a real tokenizer lowers a language's premium.

A premium is a language's tokens divided by the reference language's, for the same content.
"""
