"""Write the example texts of docs/design-a-tokenizer.md into the current folder.

They are inputs of the default run, so they come from the cache, or are downloaded once.
"""

from pathlib import Path

import pandas

from token_almanac.config.load import load
from token_almanac.corpora.read import read_corpus
from token_almanac.download.fetch import fetch


def write_speeches(entry_name: str, file: str) -> None:
    """Write State of the Union speeches as Parquet, one to a row, in a column named `body`."""
    files = fetch(f"documents.{entry_name}", load().documents[entry_name]).files
    speeches = [files[name].read_text("utf-8") for name in sorted(files)]
    pandas.DataFrame({"body": speeches}).to_parquet(file)
    print(f"{file}: {len(speeches)} speeches")


def write_amharic() -> None:
    """Split the Amharic text of the Universal Declaration of Human Rights in two."""
    entry = load().corpora["udhr"]
    corpus = read_corpus("udhr", entry, fetch("corpora.udhr", entry).files)
    units = list(corpus.texts["amh"].units.values())
    for file, part in (("amharic.txt", units[:20]), ("amharic-test.txt", units[20:])):
        Path(file).write_bytes("\n".join(part).encode())
        print(f"{file}: {len(part)} sections of the UDHR")


if __name__ == "__main__":
    write_speeches("older_speeches", "train.parquet")
    write_speeches("speeches", "held_out.parquet")
    write_amharic()
