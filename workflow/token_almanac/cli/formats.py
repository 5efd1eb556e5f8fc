"""`almanac formats`: rank the formats by how many tokens a data file takes in each."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict
from pathlib import Path

from token_almanac.cli import formats_ask, options
from token_almanac.cli.output import describe_loss, print_json, print_table
from token_almanac.core.errors import UserError, note, printable
from token_almanac.core.parsers import data_file, records
from token_almanac.core.parsers.json_text import Json
from token_almanac.formats.comparison import MAX_MB, FormatComparison, alias_identifiers, compare
from token_almanac.formats.registry import BASELINE, FORMATS, emit
from token_almanac.tokenization.base import Tokenizer


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="JSON, JSON Lines, CSV, TSV, YAML, xlsx or Parquet, which may be gzipped; - for stdin",
    )
    options.add_tokenizers(parser)
    options.add_json(parser)
    options.add_encoding(parser)
    parser.add_argument(
        "--emit", choices=FORMATS, metavar="FORMAT", help="print the data in this format"
    )
    parser.add_argument("--from", dest="kind", choices=data_file.KINDS, help="the input's format")
    parser.add_argument("--delimiter", help="a CSV file's delimiter: a character, or `tab`")
    parser.add_argument(
        "--quotes", action=BooleanOptionalAction, help="whether quotation marks enclose cells"
    )
    parser.add_argument(
        "--header", type=int, metavar="LINE", help="the line number of a table's header"
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet to use, in a workbook")
    parser.add_argument(
        "--select",
        default="",
        metavar="POINTER",
        help="use only the part at this JSON Pointer, such as /data/items",
    )
    formats_ask.add_arguments(parser)


def _emit(value: Json, name: str) -> None:
    rendering = emit(value, name)
    if rendering.fidelity == "lossy":
        note(f"{name} is lossy here: {rendering.note}")
    print(rendering.text)


def _compared_with(tokens: int, given_tokens: int, what: str) -> str:
    """Word a comparison, as in "80 tokens, 20 (20%) fewer than the file as given"."""
    change = abs(tokens - given_tokens)
    words = "the same as"
    if change and given_tokens:
        direction = "fewer" if tokens < given_tokens else "more"
        words = f"{change:,} ({change / given_tokens:.0%}) {direction} than"
    return f"{tokens:,} tokens, {words} {what}"


def _print_ranking(
    comparison: FormatComparison, tokenizer: Tokenizer, text: str, what: str
) -> None:
    """Print one tokenizer's table. Savings are measured against `text`, described by `what`."""
    costs = [cost for cost in comparison.costs if cost.tokenizer == tokenizer.name]
    baseline_tokens = next(cost.tokens for cost in costs if cost.format == BASELINE)
    given_tokens = tokenizer.count(text)
    estimate = " (estimates)" if tokenizer.info.estimate else ""
    print(f"{printable(tokenizer.name)}{estimate}: {what} is {given_tokens:,} tokens\n")
    rows: list[tuple[object, ...]] = []
    for cost in costs:
        ratio = f"{cost.tokens / max(baseline_tokens, 1):.2f}x"
        remark = cost.note
        if not cost.ranked:
            remark = f"not ranked; {describe_loss(cost.valid, cost.preserves_text)}"
        rows.append((cost.format, cost.tokens, cost.chars, ratio, cost.fidelity, remark))
    rows += [(name, "", "", "", "-", why) for name, why in comparison.unsupported.items()]
    header = ("format", "tokens", "chars", "vs compact", "fidelity", "")
    print_table(header, rows, "<>>><<")
    print()
    for fidelity in ("exact", "untyped"):
        best = comparison.cheapest(fidelity, tokenizer.name)
        verdict = (
            f"{best.format}, {_compared_with(best.tokens, given_tokens, what)}" if best else "none"
        )
        print(f"Cheapest {fidelity}: {verdict}")
    shortened, distinct = alias_identifiers(text)
    if distinct and any(cost.ranked for cost in costs):
        tokens = tokenizer.count(shortened)
        print(
            f"With short ids (t1, t2, ...) for its {distinct:,} distinct UUIDs and hashes: "
            + _compared_with(tokens, given_tokens, what)
        )
    elif not distinct:
        print("Shorter ids would save nothing: the file has no UUIDs or hashes")


def _load_data(args: Namespace, name: str) -> data_file.Data:
    if args.header is not None and args.header < 1:
        raise UserError("--header takes a line number, counting from 1.")
    parse_options = data_file.Options(
        args.kind, args.encoding, args.delimiter, args.quotes, args.header, args.sheet, MAX_MB
    )
    if args.file != "-":
        return data_file.parse(
            data_file.read_bytes(Path(args.file), name, MAX_MB), name, parse_options
        )
    if len(data := sys.stdin.buffer.read((MAX_MB << 20) + 1)) > MAX_MB << 20:
        raise UserError(f"{name} is over the limit of {MAX_MB} MB. Use a part of it.")
    return data_file.parse(data, name, parse_options)


def _suggest_parts(value: Json, selected: str) -> None:
    """Suggest --select for lists of records, and for JSON that is embedded in strings."""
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
    ask_settings = formats_ask.parse_settings(args)
    name = options.label(args.file)
    data = _load_data(args, name)
    value = records.select(data.value, args.select, name)
    if args.emit:
        _emit(value, args.emit)
        return 0
    tokenizers = options.tokenizers(args)
    comparison = compare(value, tokenizers)
    outcome = formats_ask.ask(args, ask_settings, value, comparison) if ask_settings else None
    status = 1 if outcome and not outcome.is_complete else 0
    if args.json:
        for format_name, why in comparison.unsupported.items():
            note(f"{format_name} can't hold this data: {why}")
        _suggest_parts(value, args.select)
        rows = [asdict(cost) for cost in comparison.costs]
        print_json(formats_ask.with_scores(rows, outcome) if outcome else rows)
        return status
    text, what = data.text, "the file as given"
    if args.select or text is None:  # leaving out the rest of the file must not look like a saving
        text, what = FORMATS[BASELINE].write(value), f"{args.select or 'the data'} as compact JSON"
    for index, tokenizer in enumerate(tokenizers):
        if index:
            print()
        _print_ranking(comparison, tokenizer, text, what)
    if outcome:
        formats_ask.print_outcome(outcome)
    _suggest_parts(value, args.select)
    return status
