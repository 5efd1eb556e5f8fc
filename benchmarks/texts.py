"""Seeded inputs for the benchmarks, made from the default corpora."""

import json
import random
import uuid

from token_almanac.config.load import load
from token_almanac.corpora.read import read_corpus
from token_almanac.download.fetch import fetch

MB = 1_000_000


def udhr():
    entry = load().corpora["udhr"]
    corpus = read_corpus("udhr", entry, fetch("corpora.udhr", entry).files)
    return {language: "\n".join(text.units.values()) for language, text in corpus.texts.items()}


def multilingual(path, megabytes):
    """Whole translations of the UDHR, in a seeded order."""
    texts = list(udhr().values())
    random.Random(0).shuffle(texts)
    path.write_text(
        "\n".join(texts).encode()[: int(megabytes * MB)].decode(errors="ignore"), "utf-8"
    )


def parallel_rows(path, _megabytes):
    """All of FLORES-200 and NTREX as JSON Lines, with 20 sentences in each row's `text`."""
    corpora = load({"corpora": {"flores200": True, "ntrex": True}}).corpora
    with path.open("w", encoding="utf-8") as rows:
        for name in ("flores200", "ntrex"):
            corpus = read_corpus(name, corpora[name], fetch(f"corpora.{name}", corpora[name]).files)
            for translation in corpus.texts.values():
                sentences = list(translation.units.values())
                for start in range(0, len(sentences), 20):
                    row = {"text": "\n".join(sentences[start : start + 20])}
                    rows.write(json.dumps(row, ensure_ascii=False) + "\n")


def unbroken(path, megabytes):
    path.write_text("".join(random.Random(0).choices("ACGT", k=int(megabytes * MB))))


def json_lines(path, megabytes):
    """Log lines with fresh identifiers and numbers, and words from one of 513 texts each."""
    draw, words = random.Random(0), {key: text.split() for key, text in udhr().items()}
    languages = [*words, *["eng"] * len(words)]
    with path.open("wb") as file:
        while file.tell() < megabytes * MB:
            language = draw.choice(languages)
            line = {
                "id": str(uuid.UUID(int=draw.getrandbits(128))),
                "time": 1_700_000_000 + draw.randrange(10**8),
                "level": draw.choice(["debug", "info", "warning", "error"]),
                "latency": round(draw.expovariate(0.01), 3),
                "language": language,
                "message": " ".join(draw.choices(words[language], k=draw.randint(3, 30)))[:400],
            }
            file.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")


if __name__ == "__main__":
    import sys
    from pathlib import Path

    globals()[sys.argv[1]](Path(sys.argv[2]), float(sys.argv[3]))
