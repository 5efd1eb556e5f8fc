"""Read users' files as parallel corpora, documents or records.

A parallel corpus has the same *units* (messages, sentences or rows) in several languages. One
language is the *reference*, with which the others are compared. From files to aligned texts:

1. `read.py` works out each file's language and format, and picks the module for that format.
2. That module's `add_files` passes each text to a `builder.CorpusBuilder`. The modules are
   `gettext`, `xliff`, `tmx`, `lines`, and `data_files`, which uses `tables` and `messages`.
   The built-in corpora have their own readers in `published`.
3. `parallel.Corpus.align` keeps the units that a language shares with the reference.
4. `checks` tells the user what was left out, and warns if a text looks misread.

`documents.py` reads the two kinds of entry that are not parallel text.
"""
