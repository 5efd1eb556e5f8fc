"""Identify a language: its tag, name and script, whatever label a corpus or a user gives it.

A *label* is what a corpus calls one of its texts: `pt_BR`, `eng_Latn` or `Farsi`. A *tag* is our
BCP 47 identifier of a language and script, which is the same in every corpus: `pt`, `zh-Hant`.

    codes.py     the lookup tables, and conversions between ISO 639-3 codes and BCP 47 subtags
    tags.py      parse a label
    matching.py  find the label that a config means
    identity.py  give a text its tag, name and script
    standard.py  choose the text that represents a language in a corpus
    index.py     list a run's languages for its page, from the tags in its tables
"""
