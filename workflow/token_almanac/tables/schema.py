"""Each table's columns and their types. docs/tables.md describes them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]
Tables = dict[str, list[Row]]


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return dict(groups)


@dataclass(frozen=True)
class Table:
    keys: tuple[str, ...]  # what names a row, and the order of the rows
    columns: tuple[str, ...]


def _table(columns: str) -> Table:
    """A star marks a key."""
    names = columns.split()
    keys = tuple(name.rstrip("*") for name in names if name.endswith("*"))
    return Table(keys, tuple(name.rstrip("*") for name in names))


_QUALITY = "valid preserves_text estimate"
TABLES = {
    "tokenizers": _table("tokenizer* algorithm size special_tokens licence models note estimate"),
    "languages": _table(
        "corpus* language* name script tokenizer* units chars bytes tokens reference_tokens "
        "premium premium_low premium_high chars_per_token unknown_rate valid preserves_text "
        "estimate iso639_3 reference reference_valid reference_words reference_chars "
        "bytes_per_token tokens_per_word fragment_rate"
    ),
    "language_summary": _table(
        "corpus* coverage* tokenizer* own_coverage texts languages median_premium p90_premium "
        "worst_premium worst_language gini gini_over_texts reference_tokens"
    ),
    "scripts": _table("corpus* script* tokenizer* texts valid_texts languages median_premium"),
    "migration": _table(
        "corpus* language* from_tokenizer* to_tokenizer* from_tokens to_tokens change "
        "change_low change_high valid"
    ),
    "agreement": _table(
        "corpus* other_corpus* tokenizer* iso639_3* script* name premium other_premium"
    ),
    "agreement_summary": _table("corpus* other_corpus* tokenizer* languages spearman median_gap"),
    "exclusions": _table("corpus* language* excluded reason* units"),
    "samples": _table("kind* source* name* unit* text"),
    "cuts": _table("kind* source* name* unit* tokenizer* tokens cuts decoded"),
    "formats": _table(
        "dataset* records* format* tokenizer* chars tokens ratio_to_compact_json fidelity "
        + _QUALITY
    ),
    "renderings": _table("dataset* records* format* fidelity note chars excerpt"),
    "format_costs": _table(
        f"dataset* format* tokenizer* records fixed_tokens tokens_per_record {_QUALITY}"
    ),
    "format_crossovers": _table(
        "dataset* tokenizer* cheaper_below* cheaper_above* records_below* records_above"
    ),
    "format_languages": _table(
        "dataset* language* name script format* tokenizer* records chars tokens "
        f"ratio_to_compact_json fidelity {_QUALITY}"
    ),
    "content": _table(
        "kind* name* tokenizer* items chars bytes words lines tokens tokens_per_item len4_error "
        f"{_QUALITY} chars_per_token tokens_per_word tokens_per_line unknown_rate"
    ),
    "budgets": _table(
        "trainer* mix* evaluation* merges vocabulary* bytes tokens unknown_rate valid "
        "bytes_per_token saved_per_merge language premium"
    ),
    "budget_texts": _table("mix* evaluation* name bytes overlap"),
    "budget_references": _table(
        f"evaluation* tokenizer* bytes tokens bytes_per_token premium {_QUALITY}"
    ),
    "merges": _table("mix* merges* left right token seen"),
    "example_merges": _table("example* merges* left right seen tokens"),
    "example_pieces": _table("example* merges* position* word occurrences pieces tokens shadowed"),
    "claims": _table("id* source claim published measured verdict method cause"),
    "sampling": _table("rule* rank* probability"),
    "prices": _table(
        "model* provider tokenizer context_window above_tokens* input_price cache_read_price "
        "cache_write_price output_price date source"
    ),
}

_INTEGERS = """size special_tokens units chars bytes tokens reference_tokens reference_words
    reference_chars texts valid_texts languages from_tokens to_tokens records fixed_tokens
    records_below records_above items words lines merges vocabulary seen position occurrences rank
    context_window above_tokens"""
_BOOLEANS = "valid reference_valid preserves_text estimate own_coverage excluded shadowed"
_FOUR_DECIMALS = """premium premium_low premium_high chars_per_token bytes_per_token tokens_per_word
    fragment_rate median_premium p90_premium worst_premium gini gini_over_texts
    change change_low change_high
    other_premium spearman median_gap ratio_to_compact_json tokens_per_record tokens_per_item
    len4_error tokens_per_line saved_per_merge probability"""
_SIX_DECIMALS = "unknown_rate overlap input_price cache_read_price cache_write_price output_price"

DECIMALS = dict.fromkeys(_FOUR_DECIMALS.split(), 4) | dict.fromkeys(_SIX_DECIMALS.split(), 6)
# A column's name decides its type in every table. The rest are text.
TYPES: dict[str, type] = {
    **dict.fromkeys(_INTEGERS.split(), int),
    **dict.fromkeys(_BOOLEANS.split(), bool),
    **dict.fromkeys(DECIMALS, float),
}
