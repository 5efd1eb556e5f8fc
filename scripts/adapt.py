"""Extend SmolLM2 as docs/training.md says, and check several bases' extensions with transformers.

The argument is a Python that has transformers and torch. adapt_checks.py runs in that one.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support.project import CLONE
from token_almanac import load_tokenizer
from token_almanac.config.load import load
from token_almanac.corpora.read import read_corpus
from token_almanac.download.fetch import fetch
from token_almanac.training.transformers_defaults import CLASS_DEFAULTS, MODEL_TYPES

SMOLLM2 = "hub:HuggingFaceTB/SmolLM2-135M-Instruct"
OTHER_BASES = ("gemma4", "mistral_v1", "llama3", "llama4", "qwen", "tekken")
ALMANAC = str(Path(sys.executable).with_name("almanac"))
# A card on one corpus: the default ones would take minutes.
CARD_CONFIG = {"defaults": False, "corpora": {"django": True}, "documents": {"css": True}}


def block(language):
    """Return the first code block about extending in docs/training.md, in this language."""
    page = (CLONE / "docs/training.md").read_text("utf-8")
    _, section = page.split("\n## Extending a tokenizer\n")
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def write_texts(work):
    """Write the files that the documented commands read. Return the held-out text."""
    entry = load().corpora["udhr"]
    udhr = read_corpus("udhr", entry, fetch("corpora.udhr", entry).files).texts
    amharic = list(udhr["amh"].units.values())
    others = [udhr[language].units["2"] for language in ("eng", "tam", "vie", "jpn", "shn")]
    code = (CLONE / "workflow/token_almanac/training/pair_index.py").read_text("utf-8")
    digits = "Pay  1234567.89 on 2026-01-02,\tat   12:30 <td>x</td>\n"
    held_out = "\n".join([*amharic[20:], *others, code, digits])
    (work / "amharic.txt").write_bytes("\n".join(amharic[:20]).encode())
    (work / "amharic-test.txt").write_bytes(held_out.encode())
    (work / "card.yaml").write_text(json.dumps(CARD_CONFIG))
    return held_out


def almanac(command, work):
    print(f"$ {command}", flush=True)
    words = [ALMANAC, *command.split()[1:]]
    done = subprocess.run(words, cwd=work, stdout=subprocess.PIPE, encoding="utf-8")
    print(done.stdout, flush=True)
    done.check_returncode()
    return done.stdout


def main(python):
    train, card = block("sh").replace("\\\n", "").splitlines()
    with tempfile.TemporaryDirectory() as name:
        work, expected = Path(name), {}
        held_out = write_texts(work)
        for base in (SMOLLM2, *OTHER_BASES):
            folder = "smollm2-am" if base == SMOLLM2 else f"{base}-am"
            commands = [
                line.replace(SMOLLM2, base).replace("smollm2-am", folder) for line in (train, card)
            ]
            rows = [line.split() for line in almanac(commands[0], work).splitlines() if "%" in line]
            if base in (SMOLLM2, "gemma4"):
                almanac(f"{commands[1]} --configfile card.yaml --cores 1", work)
            old = load_tokenizer(base) if base != SMOLLM2 else None
            expected[folder] = {
                "count": int(rows[-1][1].replace(",", "")),
                "base_ids": old and old.encode(held_out),
            }
        (work / "expected.json").write_text(json.dumps(expected))
        defaults = {"classes": CLASS_DEFAULTS, "model_types": MODEL_TYPES}
        (work / "defaults.json").write_text(json.dumps(defaults))
        (work / "recipe.py").write_text(block("python"))
        for script in ("recipe.py", CLONE / "scripts/adapt_checks.py"):
            subprocess.run([python, script], cwd=work, check=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()))
