"""Write small corpora, and read them as an entry would."""

import json
from pathlib import Path

from token_almanac.config.texts import CorpusEntry
from token_almanac.corpora.read import read_corpus
from token_almanac.download.fetch import fetch


def write(files):
    """Write each file below the working directory, from text, bytes or a JSON value."""
    for name, content in files.items():
        if name.endswith(".jsonl") and isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        elif not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def read(**keys):
    entry = CorpusEntry.model_validate({"reference": "en", **keys})
    return read_corpus("c", entry, fetch("c", entry).files)


def units(corpus):
    return {language: text.units for language, text in corpus.texts.items()}


def texts(corpus):
    return {language: list(text.units.values()) for language, text in corpus.texts.items()}


def dropped(corpus, word):
    """Count the units left out in each language, for a reason that contains `word`."""
    return {each.language: each.units for each in corpus.exclusions if word in each.reason}
