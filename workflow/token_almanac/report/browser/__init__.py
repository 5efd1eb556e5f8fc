"""Prepare the tokenizer engine and vocabularies with which a page counts a reader's text."""
