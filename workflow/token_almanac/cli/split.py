"""`almanac split`: split files into parts that fit a token limit, and print them as JSON Lines."""

import functools
from argparse import ArgumentParser, Namespace

from token_almanac.cli import folders, options
from token_almanac.cli.output import describe_loss, print_json
from token_almanac.core.decoding import clean_blocks
from token_almanac.core.errors import UserError, note
from token_almanac.core.progress import bar
from token_almanac.tokenization.base import Measure, Tokenizer, Vocabulary
from token_almanac.tokenization.special_tokens import max_special_tokens
from token_almanac.tokenization.split import Part, check_sizes, counter, split

MAX_CHARACTERS = 256_000_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a folder, or - for stdin")
    parser.add_argument(
        "--tokens", type=int, required=True, metavar="N", help="the most tokens in a part"
    )
    parser.add_argument(
        "--overlap",
        type=int,
        default=0,
        metavar="M",
        help="the most tokens to repeat from the previous part",
    )
    parser.add_argument(
        "--reserve",
        type=int,
        metavar="K",
        help="leave K of the N tokens free, such as for [CLS] and [SEP]",
    )
    options.add_tokenizers(parser)
    options.add_encoding(parser)
    parser.add_argument("--raw", action="store_true", help="keep a BOM and CRLF line ends")
    folders.add_filters(parser)


def _read(listing: folders.FileListing, file: str, raw: bool) -> str:
    blocks, size = [], 0
    for block in listing.blocks(file) if raw else clean_blocks(listing.blocks(file)):
        blocks.append(block)
        if (size := size + len(block)) > MAX_CHARACTERS:
            raise UserError(
                f"{options.label(file)} is over the limit of {MAX_CHARACTERS:,} characters. "
                "Divide it into smaller files first."
            )
    return "".join(blocks)


def _limit(args: Namespace) -> int:
    """Return the most tokens of text that a part may have."""
    if args.reserve and not 0 < args.reserve < args.tokens:
        raise UserError("--reserve must be 0 or more, and less than --tokens.")
    return int(args.tokens - (args.reserve or 0))


def _parts(text: str, label: str, tokenizer: Tokenizer, args: Namespace, size: int) -> list[Part]:
    """Split one file's text. `size` is that of all the files, and decides which engine counts."""
    if "\0" in text:
        note(f"{label} has NUL characters, so it may be binary or UTF-16; they were kept as text")
    parts, count = [], counter(tokenizer, max(size, len(text)))
    with bar("splitting", len(text), " chars") as progress:
        try:
            for part in split(text, count, _limit(args), args.overlap):
                parts.append(part)
                progress.update(part.end - progress.n)
        except UserError as error:
            raise UserError(f"{label}: {error}") from None
    if isinstance(tokenizer, Vocabulary) and tokenizer.unknown_id is not None:
        measures = (tokenizer.measure(part.text) for part in parts)
        if not functools.reduce(Measure.plus, measures, Measure()).valid:
            note(f"{label} on {tokenizer.name}: {describe_loss(False, True)}")
    return parts


def run(args: Namespace) -> int:
    check_sizes(_limit(args), args.overlap)
    if len(set(args.tokenizer or [])) > 1:
        raise UserError("a text is split for one tokenizer. Give -t once.")
    listing = folders.FileListing(args.files, args.encoding, args.gitignore, args.exclude)
    (tokenizer,) = options.tokenizers(args)
    estimate_key = {"estimate": True} if tokenizer.info.estimate else {}
    if estimate_key:
        note(f"{tokenizer.name}'s counts are estimates, so leave some room below a hard limit")
    if args.reserve is None and (special := max_special_tokens(tokenizer)):
        note(
            f"{tokenizer.name}'s model may add {special} special token(s) around each part, "
            f"which are not counted. `--reserve {special}` leaves room for them"
        )
    for file, text in listing.read(lambda file: _read(listing, file, args.raw)):
        if not text:
            note(f"{options.label(file)} is empty, and has no parts")
        for part in _parts(text, options.label(file), tokenizer, args, listing.size):
            print_json({"file": file} | vars(part) | estimate_key, indent=None)
    return 0
