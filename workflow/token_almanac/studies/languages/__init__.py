"""The languages study: how many tokens the same content takes in each language.

A corpus has one *text* per language, made of aligned *units* such as sentences or messages. A
language's *premium* is its tokens divided by the reference language's, on the units both have.

texts.py prepares a corpus for counting. tables.py then turns the counts into tables, using
premiums.py (each text), summaries.py (many texts), pooling.py and typical.py (many corpora), and
the checks in held_out.py, agreement.py and checks.py.
"""
