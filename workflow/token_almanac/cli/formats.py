"""almanac formats"""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict
from pathlib import Path

from token_almanac.cli import formats_ask, options
from token_almanac.cli.output import loss, print_json, print_table
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.parsers import data_file, records
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.comparison import MAX_MB, Comparison, alias_identifiers, compare
from token_almanac.formats.registry import BASELINE, FORMATS, emit
from token_almanac.tokenization.base import Tokenizer


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="JSON, JSON Lines, CSV, TSV, YAML, xlsx or Parquet, or one gzipped; - for stdin",
    )
    options.add_tokenizers(parser)
    options.add_json(parser)
    options.add_encoding(parser)
    parser.add_argument("--emit", choices=FORMATS, metavar="FORMAT", help="print this rendering")
    parser.add_argument("--from", dest="kind", choices=data_file.KINDS, help="the file's format")
    parser.add_argument("--delimiter", help="of a CSV file: a character, or `tab`")
    parser.add_argument(
        "--quotes", action=BooleanOptionalAction, help="whether quotation marks enclose cells"
    )
    parser.add_argument("--header", type=int, metavar="LINE", help="the line of a table's header")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook")
    parser.add_argument("--select", default="", metavar="POINTER", help="a part, as in /data/items")
    formats_ask.add_arguments(parser)


def _emit(value: Json, name: str) -> None:
    made = emit(value, name)
    if made.fidelity == "lossy":
        note(f"{name} is lossy here: {made.note}")
    print(made.text)


def _against(tokens: int, given: int, what: str) -> str:
    change = abs(tokens - given)
    words = "the same as"
    if change and given:
        words = f"{change:,} ({change / given:.0%}) {'fewer' if tokens < given else 'more'} than"
    return f"{tokens:,} tokens, {words} {what}"


def _print(comparison: Comparison, tokenizer: Tokenizer, text: str, what: str) -> None:
    costs = [cost for cost in comparison.costs if cost.tokenizer == tokenizer.name]
    base = next(cost.tokens for cost in costs if cost.format == BASELINE)
    given = tokenizer.count(text)
    estimate = " (estimates)" if tokenizer.info.estimate else ""
    print(f"{printable(tokenizer.name)}{estimate}: {what} is {given:,} tokens\n")
    rows = [
        (cost.format, cost.tokens, cost.chars, f"{cost.tokens / max(base, 1):.2f}x", cost.fidelity)
        + (cost.note if cost.ranked else f"not ranked; {loss(cost.valid, cost.preserves_text)}",)
        for cost in costs
    ]
    rows_without = [(name, "", "", "", "-", why) for name, why in comparison.unsupported.items()]
    header = ("format", "tokens", "chars", "vs compact", "fidelity", "")
    print_table(header, [*rows, *rows_without], "<>>><<")
    print()
    for fidelity in ("exact", "untyped"):
        best = comparison.cheapest(fidelity, tokenizer.name)
        verdict = f"{best.format}, {_against(best.tokens, given, what)}" if best else "none"
        print(f"Cheapest {fidelity}: {verdict}")
    shortened, distinct = alias_identifiers(text)
    if distinct and any(cost.ranked for cost in costs):
        tokens = tokenizer.count(shortened)
        print(
            f"Aliasing its {distinct:,} distinct UUIDs and hashes (t1, t2, ...): "
            + _against(tokens, given, what)
        )
    elif not distinct:
        print("Aliasing would save nothing: the file has no UUIDs or hashes")


def _read(args: Namespace, name: str) -> data_file.Data:
    if args.header is not None and args.header < 1:
        raise UserError("--header takes a line's number, from 1.")
    how = data_file.Options(
        args.kind, args.encoding, args.delimiter, args.quotes, args.header, args.sheet, MAX_MB
    )
    if args.file != "-":
        return data_file.parse(data_file.read_bytes(Path(args.file), name, MAX_MB), name, how)
    if len(data := sys.stdin.buffer.read((MAX_MB << 20) + 1)) > MAX_MB << 20:
        raise UserError(f"{name} is over the limit of {MAX_MB} MB. Use a part of it.")
    return data_file.parse(data, name, how)


def _point_to_parts(value: Json, selected: str) -> None:
    """Name the parts that are worth comparing alone."""
    if isinstance(value, dict) and not selected:
        for key, inner in value.items():
            if isinstance(inner, list) and len(inner) > 1 and isinstance(inner[0], dict):
                pointer = records.pointer_step(key)
                note(f"{pointer} holds {len(inner):,} records; --select compares them alone")
    if strings := dict(records.strings_with_json(value, selected)):
        longest = max(strings, key=lambda pointer: len(strings[pointer]))
        note(
            f"{len(strings):,} string(s) hold JSON, which every format keeps as text; "
            f"--select {longest} ranks the data inside the longest"
        )


def run(args: Namespace) -> int:
    if args.select[:1] not in ("", "/"):
        raise UserError(f"--select takes a JSON Pointer. Write /{args.select}.")
    asking = formats_ask.settings(args)
    name = options.label(args.file)
    data = _read(args, name)
    value = records.select(data.value, args.select, name)
    if args.emit:
        _emit(value, args.emit)
        return 0
    tokenizers = options.tokenizers(args)
    comparison = compare(value, tokenizers)
    outcome = formats_ask.ask(args, asking, value, comparison) if asking else None
    status = 1 if outcome and not outcome.is_whole else 0
    if args.json:
        for form, why in comparison.unsupported.items():
            note(f"{form} can't hold this data: {why}")
        _point_to_parts(value, args.select)
        rows = [asdict(cost) for cost in comparison.costs]
        print_json(formats_ask.with_scores(rows, outcome) if outcome else rows)
        return status
    text, what = data.text, "the file as given"
    if args.select or text is None:  # dropping the rest of the file is no saving of a format's
        text, what = FORMATS[BASELINE].write(value), f"{args.select or 'the data'} as compact JSON"
    for index, tokenizer in enumerate(tokenizers):
        print(end="\n" * bool(index))
        _print(comparison, tokenizer, text, what)
    if outcome:
        formats_ask.show(outcome)
    _point_to_parts(value, args.select)
    return status
