"""Baselines for the training benchmark. Run one as: peers.py NAME ARGUMENT..."""

import json
import sys
from base64 import b64encode
from pathlib import Path


def _texts(file):
    """Yield a text file whole, or stream the `text` of each row of JSON Lines."""
    with open(file, encoding="utf-8") as lines:
        if file.endswith(".jsonl"):
            yield from (json.loads(line)["text"] for line in lines)
        else:
            yield lines.read()


def rustbpe_train(pattern, merges, file, out):
    import rustbpe

    tokenizer = rustbpe.Tokenizer()
    tokenizer.train_from_iterator(_texts(file), 256 + int(merges), pattern=pattern)
    ranks = tokenizer.get_mergeable_ranks()
    Path(out).write_bytes(b"".join(b"%s %d\n" % (b64encode(bytes(t)), rank) for t, rank in ranks))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
