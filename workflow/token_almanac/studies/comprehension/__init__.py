"""Test whether a model understands the same data equally well in each format.

This package is behind `almanac formats --ask` and the study named `reading`. In order:

    questions       draws samples of the records, and generates questions about them
    trial           builds a prompt for each question in each format, and runs the next two steps
    sending         sends the prompts (`client`), within a limit on dollars (`spending`)
    grading         decides whether each reply is correct
    scores          compares each format with compact JSON (`intervals`), and gives advice
"""
