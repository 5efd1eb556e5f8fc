"""Baselines for the counting benchmark. Run one as: counting_peers.py NAME ARGUMENT..."""

import json
import sys
from pathlib import Path


def write_vocabularies():
    """Write each vocabulary as a plain rank file, so no peer pays for our cache or for JSON."""
    from token_almanac import load_tokenizer
    from token_almanac.tokenization import rank_file

    for name in ("o200k_base", "llama4", "qwen", "tekken"):
        loaded = load_tokenizer(name)
        Path(f"{name}.ranks").write_text(rank_file.dump(loaded.ranks))
        Path(f"{name}.json").write_text(json.dumps([loaded.pattern, loaded.normalize]))


def with_tiktoken(name, file):
    import unicodedata

    import tiktoken
    from tiktoken.load import load_tiktoken_bpe

    pattern, normalize = json.loads(Path(f"{name}.json").read_text())
    ranks = load_tiktoken_bpe(f"{name}.ranks")
    encoding = tiktoken.Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    text = Path(file).read_text("utf-8")
    print(
        len(encoding.encode_ordinary(unicodedata.normalize(normalize, text) if normalize else text))
    )


def with_gigatoken(name, file):
    import gigatoken

    engine = gigatoken.Tokenizer.from_tiktoken(f"{name}.ranks", "o200k", {})
    print(len(engine.encode(Path(file).read_bytes())))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
