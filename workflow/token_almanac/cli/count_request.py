"""`almanac count --request`: count one whole request, offline or by asking its provider."""

import json
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from token_almanac.billing import requests
from token_almanac.billing.logs.entry import read_entry
from token_almanac.cli import options
from token_almanac.cli.count_output import CountRow
from token_almanac.config.load import load_files
from token_almanac.core.errors import UserError, note
from token_almanac.core.parsers.json_text import loads
from token_almanac.tokenization.find import find_entry, find_fallback_tokenizer
from token_almanac.tokenization.providers import ProviderTokenizer

MAX_MB = 32


def count_request(args: Namespace) -> Iterator[CountRow]:
    """Yield a row for each -t, or else one for the model that the request names."""
    label = options.label(args.request)
    if args.pattern or args.lowercase is not None:
        raise UserError("with --request, give `pattern:` or `lowercase:` in a --configfile.")
    text = options.whole_text(args.request, args.encoding, MAX_MB)
    if not isinstance(value := loads(text, label), dict):
        raise UserError(f"{label} must hold a JSON object: the body of the request.")
    body, config = json.loads(text), load_files(args.configfile)
    if not args.tokenizer and not read_entry(value).model:
        raise UserError(f"{label} names no model. Give one with -t.")
    row = CountRow(args.request, "", 0, len(text), len(text.encode()), estimate=True)
    for name in dict.fromkeys(args.tokenizer or [None]):
        uses_fallback = args.nearest and name and find_fallback_tokenizer(name, config)
        if name and not uses_fallback and (entry := find_entry(name, config)).provider:
            tokens = ProviderTokenizer(name, entry).count_request(body)
            yield replace(row, tokenizer=name, tokens=tokens)
            continue
        found = requests.count_request(body, name, config, args.nearest)
        fallback = find_fallback_tokenizer(found.model, config) if args.nearest else None
        for line in found.notes():
            note(f"{label} on {found.model}: {line}")
        yield replace(
            row,
            tokenizer=name or found.model,
            tokens=found.tokens,
            estimate=found.estimate,
            uncounted=bool(found.uncounted),
            fallback=fallback.name if fallback else "",
        )
