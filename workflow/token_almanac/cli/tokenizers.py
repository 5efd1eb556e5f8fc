"""`almanac tokenizers`: list the tokenizers, or the models with their tokenizers."""

from argparse import ArgumentParser, Namespace
from typing import Any

from token_almanac.cli import options
from token_almanac.cli.output import print_json, print_table
from token_almanac.config.catalogue import built_in_tokenizers
from token_almanac.config.known_models import known_models
from token_almanac.config.load import load_files
from token_almanac.config.schema import Config
from token_almanac.core.errors import note
from token_almanac.download.naming import entry_label
from token_almanac.tokenization.models import find_model, tokenizer_of

_FLAGS = {
    "estimate": "its counts may differ from the model's own",
    "untried": "this project has never loaded its file, so check a count or two",
    "off": "-t takes it as it is; for a run, write `NAME: true` under `tokenizers:`",
}


def add_arguments(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--all",
        action="store_true",
        help="also list the tokenizers that the default run doesn't use",
    )
    which.add_argument("--models", action="store_true", help="list models, with their tokenizers")
    options.add_config(parser)
    options.add_json(parser)


def _tokenizer_rows(config: Config, everything: bool) -> list[dict[str, Any]]:
    unused = {
        name: entry
        for name, entry in built_in_tokenizers().items()
        if name not in config.tokenizers
    }
    return [
        {
            "name": name,
            "source": entry_label(entry),
            "licence": entry.licence,
            "models": ", ".join(entry.models),
            "note": entry.note,
            "title": entry.title,
            "credit": entry.credit,
            "accuracy": entry.accuracy,
            "estimate": entry.estimate,
            "untried": entry.untried,
            "off": name in unused,
        }
        for name, entry in (config.tokenizers | (unused if everything else {})).items()
    ]


def _model_rows(config: Config) -> list[dict[str, Any]]:
    rows = []
    for name in dict.fromkeys([*(model.name for model in known_models().values()), *config.models]):
        if model := find_model(name, config):
            found = tokenizer_of(model, config.tokenizers)
            entry = found.entry if found else None
            rows.append(
                {
                    "name": name,
                    "title": model.title,
                    "maker": model.maker,
                    "tokenizer": model.tokenizer,
                    "nearest": model.nearest,
                    "evidence": model.evidence,
                    "estimate": bool(entry and entry.estimate),
                    "untried": bool(entry and entry.untried),
                }
            )
    return rows


def _cells(row: dict[str, Any]) -> list[str]:
    flags = ", ".join(flag for flag in _FLAGS if row.get(flag))
    if "source" in row:
        return [row["name"], row["source"].split("@")[0], row["models"] or row["note"], flags]
    unknown = "unknown" + (f", nearest {row['nearest']}" if row["nearest"] else "")
    return [row["name"], row["tokenizer"] or unknown, row["evidence"], flags]


def run(args: Namespace) -> int:
    config = load_files(args.configfile)
    rows = _model_rows(config) if args.models else _tokenizer_rows(config, args.all)
    if args.json:
        print_json(rows)
        return 0
    header = ("tokenizer", "evidence") if args.models else ("source", "models")
    print_table(("name", *header, ""), [_cells(row) for row in rows], "<<<<")
    for flag, meaning in _FLAGS.items():
        if any(row.get(flag) for row in rows):
            note(f"{flag}: {meaning}")
    return 0
