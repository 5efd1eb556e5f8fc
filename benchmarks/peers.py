"""Baselines for the training benchmark. Run one as: peers.py NAME ARGUMENT..."""

import sys
from pathlib import Path


def rustbpe_train(pattern, merges, file):
    import rustbpe

    text = Path(file).read_text("utf-8")
    rustbpe.Tokenizer().train_from_iterator([text], 256 + int(merges), pattern=pattern)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
