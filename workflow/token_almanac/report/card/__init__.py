"""`almanac card`: a Markdown report card that compares one tokenizer, the *subject*, with others.

run.py makes a run that the subject leads, document.py summarizes that run as card.md and its
figures, and folder.py writes them out.
"""
