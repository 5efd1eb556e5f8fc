"""Everything that presents a run: the page, tokenizer cards, exports and the index of runs."""
