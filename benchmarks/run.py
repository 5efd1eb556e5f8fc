"""Speed and memory, as ratios to a peer in the same run. docs/benchmarks.md has the method."""

import argparse
import importlib
import os
import tempfile

# Modules of this folder, each with a `run()` that prints its rows.
GROUPS = (
    "counting",
    "browser",
    "request_logs",
    "training",
    "library_work",
    "growth",
    "scaling",
    "corpora",
    "workflow",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=GROUPS)
    only = parser.parse_args().only
    os.environ["TIKTOKEN_CACHE_DIR"] = ""  # so that the peer reads its rank file as it is
    print("| Benchmark | CPU time over the peer's | Peak memory | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        for group in [only] if only else GROUPS:
            importlib.import_module(group).run()


if __name__ == "__main__":
    main()
