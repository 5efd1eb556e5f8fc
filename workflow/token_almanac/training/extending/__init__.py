"""Add tokens to an existing BPE tokenizer, which is called the base.

`extension` has the algorithm. It works on any `BaseTokenizer`, and the two subclasses hide how
tiktoken and the tokenizers library differ.
"""
