"""The budgets study: train toy tokenizers, and measure what each number of merges saves.

A *mix* is a training text, an *evaluation* is a held-out text, and a *budget* is a number of
merges. The modules, in the order in which their jobs run:

texts     Prepares the evaluations
mixes     Reads a mix, trains BPE on it, and saves a `{mix: NAME}` tokenizer as a folder
overlap   Finds the texts that a mix was trained on
toys      Measures every budget and algorithm of one mix
tables    Writes the results
"""
