"""The budgets study: train toy tokenizers, and measure what each number of merges saves.

A *mix* is a training text, an *evaluation* is a held-out text, and a *budget* is a number of
merges. `texts` prepares the evaluations, `toys` trains on one mix, and `tables` writes the results.
"""
