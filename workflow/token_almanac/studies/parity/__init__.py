"""The parity study: how much parity-aware BPE evens out languages' costs, and at whose expense."""
