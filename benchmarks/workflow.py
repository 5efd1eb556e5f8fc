"""Measure whole runs: after adding a tokenizer, for a report card, and on ten times the text."""

import json
from pathlib import Path

from measure import ALMANAC, cost, report, text


def run():
    run = (ALMANAC, "run", "--cores", 4)
    cost(ALMANAC, "fetch", repeats=1)
    full = cost(*run, repeats=1)
    Path("more.yaml").write_text("tokenizers: {harmony: {tiktoken: o200k_harmony}}")
    added = cost(*run, "--configfile", "more.yaml", repeats=1)
    report("One added tokenizer, against the default run", added, full, 0.25)
    # The first card also counts the other tokenizers. The second, which we report, reuses those.
    for tokenizer in ("r50k_base", "llama3"):
        card = cost(ALMANAC, "card", tokenizer, "--name", "new", "--out", "card", repeats=1)
    report("A card with the others' counts cached, against the default run", card, full, 0.1)

    def documents(megabytes):
        settings = {"defaults": False, "studies": ["content"], "reports": f"reports-{megabytes}"}
        settings["tokenizers"] = {"o200k_base": {"tiktoken": "o200k_base"}}
        settings["documents"] = {"logs": {"path": text("json_lines", megabytes)}}
        Path("logs.json").write_text(json.dumps(settings))
        return cost(*run, "--configfile", "logs.json", repeats=1)

    usual = documents(100)
    report("A run on 1 GB of documents, against 100 MB", documents(1000), usual, 11, 600)
