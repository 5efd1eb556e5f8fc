"""Give a run from an earlier release the columns and config keys that runs have today.

The migration happens in memory, as `Run` reads a table. The run's files are never changed, so
its digest still holds, and no reader needs to know how old a run is.

It only adds; a stored value is never altered. An added column is filled if its values follow
from what the run stored, or from a fact about the release that wrote it. What the run didn't
measure stays empty: "" in a text column and None in any other. A table that the run doesn't have
stays absent, and reads as no rows.

When you add a column to a released table, add a line for it to `STEPS`, at the end of this file.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from token_almanac.core.metrics import Row, group_by_columns
from token_almanac.runs.tables.schema import TABLES, type_of

# Version 1.0.0 stored no baseline. This is the one that later versions default to.
_DEFAULT_BASELINE = "o200k_base"
# Until mixes had a `pattern`, every toy tokenizer was trained with this one.
_FIRST_MIX_PATTERN = "cl100k_base"
# The tokenizers that were built into 1.0.0, which stored neither their titles nor `own`.
_FIRST_TOKENIZERS = {
    "r50k_base": "GPT-3",
    "p50k_base": "Codex",
    "cl100k_base": "GPT-4",
    "o200k_base": "GPT-5",
    "llama3": "Llama 3",
    "llama4": "Llama 4",
    "qwen": "Qwen",
    "tekken": "Mistral NeMo",
    "mistral_v1": "Mixtral",
    "claude_legacy": "Claude 2",
    "mbert": "mBERT",
    "xlmr": "XLM-RoBERTa",
}
# The kinds of the claims that 1.0.0 shipped, by the start of the id. The others were figures.
_FIRST_CLAIM_KINDS = {
    **dict.fromkeys(("a14", "a15", "a17", "a20", "b05"), "ordering"),
    "b06": "arithmetic",
    **dict.fromkeys(("d05", "d06", "d07", "d08"), "inferred"),
}


class OpenRun(Protocol):
    """What a step may read besides its own table. Both methods return migrated data."""

    def rows(self, table: str) -> list[Row]: ...

    def read_config(self) -> dict[str, Any]: ...


# A step takes a table's rows, and returns the new column's value for each of them.
Step = Callable[[list[Row], OpenRun], Sequence[Any]]


def migrate_config(config: dict[str, Any]) -> None:
    """Add the keys that today's config.yaml always has, in place."""
    tokenizers = list(config.get("tokenizers", {}))
    if "baseline" not in config:
        has_default = _DEFAULT_BASELINE in tokenizers or not tokenizers
        config["baseline"] = _DEFAULT_BASELINE if has_default else tokenizers[0]
    for mix in config.get("mixes", {}).values():
        mix.setdefault("pattern", _FIRST_MIX_PATTERN)


def migrate_table(table: str, stored_columns: Sequence[str], rows: list[Row], run: OpenRun) -> None:
    """Add the columns that the stored table lacks to its rows, in place."""
    for column, step in STEPS.get(table, {}).items():
        if column in stored_columns:
            continue
        empty = "" if type_of(table, column) is str else None
        values = step(rows, run) if step else [empty] * len(rows)
        for row, value in zip(rows, values, strict=True):
            row[column] = value


def _always(value: object) -> Step:
    """Make a step that gives every row the same value."""
    return lambda rows, run: [value] * len(rows)


def _language_tags(rows: list[Row], run: OpenRun) -> list[str]:
    from token_almanac.languages.identity import tag_of  # slow to import

    return [tag_of(row["language"], row["iso639_3"], row["script"]) for row in rows]


def _tags_of_texts(rows: list[Row], run: OpenRun) -> list[str]:
    """Look up each row's text in languages.csv. The tag of one that is not there stays empty."""
    tags = {(text["corpus"], text["language"]): text["tag"] for text in run.rows("languages")}
    config = run.read_config()

    def corpus_of(row: Row) -> str | None:
        if "corpus" in row:
            return str(row["corpus"])
        if "dataset" in row:
            entry = config.get("translations", {}).get(row["dataset"], {})
        else:
            entry = _evaluation_entry(row, config)
        corpus: str | None = entry.get("corpus")
        return corpus

    return [tags.get((corpus_of(row), row["language"]), "") for row in rows]


def _standard_texts(rows: list[Row], run: OpenRun) -> list[bool]:
    """Choose the text that stands for each tag in each corpus, by today's rule."""
    from token_almanac.languages.standard import Variety, standard_texts  # slow to import

    standard = set()
    for (corpus,), corpus_rows in group_by_columns(rows, "corpus").items():
        varieties = dict.fromkeys(
            Variety(row["language"], row["name"], row["iso639_3"], row["script"])
            for row in corpus_rows
        )
        standard |= {(corpus, text.label) for text in standard_texts(list(varieties))}
    return [(row["corpus"], row["language"]) in standard for row in rows]


def _baseline_tokens(rows: list[Row], run: OpenRun) -> list[int | None]:
    """Look up the reference's tokens on the baseline, over the same units as each text."""
    baseline = run.read_config()["baseline"]
    tokens = {
        (row["corpus"], row["language"]): row["reference_tokens"]
        for row in rows
        if row["tokenizer"] == baseline and row["reference_valid"]
    }
    return [tokens.get((row["corpus"], row["language"])) for row in rows]


def _ratios_to_baseline(rows: list[Row], run: OpenRun) -> list[float | None]:
    return [
        round(row["tokens"] / row["baseline_tokens"], 4) if row["baseline_tokens"] else None
        for row in rows
    ]


def _typical_reference_tokens(rows: list[Row], run: OpenRun) -> list[int | None]:
    tokens = {(row["tokenizer"], row["tag"]): row["tokens_per_million_words"] for row in rows}
    return [tokens.get((row["tokenizer"], row["reference"])) for row in rows]


def _has_every_corpus(rows: list[Row], run: OpenRun) -> list[bool]:
    """Mark each typical figure that rests on as many corpora as any other for its language."""
    most = {
        tag: max(row["corpora"] for row in same_language)
        for (tag,), same_language in group_by_columns(rows, "tag").items()
    }
    return [row["corpora"] == most[row["tag"]] for row in rows]


def _evaluation_entry(row: Row, config: dict[str, Any]) -> dict[str, Any]:
    """Return the config entry behind an evaluation such as `udhr:hin`, or {} for `training`."""
    return dict(config.get("evaluations", {}).get(row["evaluation"].partition(":")[0], {}))


def _evaluation_baselines(rows: list[Row], run: OpenRun) -> list[int | None]:
    """Look up each evaluation's tokens on the baseline, in budget_references.csv."""
    references = rows if rows and "tokenizer" in rows[0] else run.rows("budget_references")
    baseline = run.read_config()["baseline"]
    tokens = {
        row["evaluation"]: row["tokens"]
        for row in references
        if row["tokenizer"] == baseline and row["valid"]
    }
    return [tokens.get(row["evaluation"]) for row in rows]


def _evaluation_kinds(rows: list[Row], run: OpenRun) -> list[str]:
    config = run.read_config()
    kinds = {"corpus": "language"} | {key: key for key in ("documents", "records", "identifiers")}
    entries = (_evaluation_entry(row, config) for row in rows)
    return [next((kinds[key] for key in entry if key in kinds), "training") for entry in entries]


def _evaluation_languages(rows: list[Row], run: OpenRun) -> list[str]:
    languages = {row["evaluation"]: row["language"] for row in run.rows("budgets")}
    return [languages.get(row["evaluation"], "") for row in rows]


def _evaluation_formats(rows: list[Row], run: OpenRun) -> list[str]:
    """Until an evaluation could name a format, records were written as compact JSON."""
    return ["json_compact" if row["kind"] == "records" else "" for row in rows]


def _vocabulary_sizes(rows: list[Row], run: OpenRun) -> list[int | None]:
    sizes = {row["tokenizer"]: row["size"] for row in run.rows("tokenizers")}
    return [sizes.get(row["tokenizer"]) for row in rows]


def _agreeing_texts(side: str) -> Step:
    """Make a step that finds the text behind a premium in agreement.csv. `side` is "" or "other_".

    Version 1.0.0 blended a language's several texts into one premium. No text has that premium,
    so such a row's label stays empty.
    """

    def step(rows: list[Row], run: OpenRun) -> list[str]:
        shared = ("tokenizer", "iso639_3", "script")
        texts = group_by_columns(run.rows("languages"), "corpus", "premium", *shared)
        labels = []
        for row in rows:
            key = (row[f"{side}corpus"], row[f"{side}premium"], *(row[name] for name in shared))
            matches = sorted(texts.get(key, []), key=lambda text: not text["standard"])
            labels.append(matches[0]["language"] if matches else "")
        return labels

    return step


def _tokenizer_titles(rows: list[Row], run: OpenRun) -> list[str]:
    return [_FIRST_TOKENIZERS.get(row["tokenizer"]) or row["tokenizer"] for row in rows]


def _tokenizer_credits(rows: list[Row], run: OpenRun) -> list[str]:
    entries = run.read_config().get("tokenizers", {})
    return [entries.get(row["tokenizer"], {}).get("credit") or "" for row in rows]


def _estimates(rows: list[Row], run: OpenRun) -> list[bool]:
    """Mark each row whose tokenizer only estimates its model's counts."""
    estimators = {row["tokenizer"] for row in run.rows("tokenizers") if row["estimate"]}
    return [row["tokenizer"] in estimators for row in rows]


def _model_title(name: str) -> str:
    """Spell a model's id for a reader: `claude-sonnet-4-5` becomes "Claude Sonnet 4.5"."""
    if name.startswith("gpt-"):
        return "GPT-" + name.removeprefix("gpt-").replace("-", " ")
    words = re.sub(r"(?<=-\d)-(?=\d$)", ".", name).split("-")
    return " ".join(re.sub(r"(?<=\d)b$", "B", word.capitalize()) for word in words)


def _model_makers(rows: list[Row], run: OpenRun) -> list[str]:
    """Credit a model to the maker of its tokenizer, or else to the provider that bills for it."""
    credits = _tokenizer_credits(rows, run)
    return [credit or row["provider"] for row, credit in zip(rows, credits, strict=True)]


def _claim_kinds(rows: list[Row], run: OpenRun) -> list[str]:
    return [_FIRST_CLAIM_KINDS.get(row["id"].partition("-")[0], "figure") for row in rows]


def _fidelities(side: str) -> Step:
    """Make a step that finds a crossover's format in formats.csv. `side` is below or above."""

    def step(rows: list[Row], run: OpenRun) -> list[str]:
        fidelity = {
            (row["dataset"], row["format"], row["records"]): row["fidelity"]
            for row in run.rows("formats")
        }
        return [
            fidelity.get((row["dataset"], row[f"cheaper_{side}"], row[f"records_{side}"]), "")
            for row in rows
        ]

    return step


NOT_MEASURED = None

# Every column that was added to a table after its first release, with the step that fills it.
# A table's steps run in this order, so one may read the columns above it.
STEPS: dict[str, dict[str, Step | None]] = {
    "languages": {
        "baseline_tokens": _baseline_tokens,
        "ratio_to_baseline": _ratios_to_baseline,
        "standard": _standard_texts,
        "tag": _language_tags,
        # Until this column was added, `name` held the corpus's own name for the text.
        "corpus_name": lambda rows, run: [row["name"] for row in rows],
        # These runs have no typical figures, so no count is behind one.
        "pooled": _always(False),
        "trained_on": _always(False),
    },
    # No tokenizer of these runs was trained in the run itself.
    **{
        table: {"trained_on": _always(False)}
        for table in ("content", "format_costs", "format_languages", "formats", "migration")
    },
    "typical": {
        # These runs had no common scale for the corpora, so they have no range of tokens.
        "tokens_min": NOT_MEASURED,
        "tokens_max": NOT_MEASURED,
        "baseline_tokens": NOT_MEASURED,
        "reference_tokens": _typical_reference_tokens,
        "complete": _has_every_corpus,
    },
    "typical_checks": {"pooled": _always(True)},
    "language_summary": {
        "median_ratio_to_baseline": NOT_MEASURED,
        "weighted_premium": NOT_MEASURED,
        "speakers_covered": NOT_MEASURED,
    },
    "scripts": {"median_ratio_to_baseline": NOT_MEASURED},
    "agreement": {"language": _agreeing_texts(""), "other_language": _agreeing_texts("other_")},
    "format_crossovers": {
        "tied_below": NOT_MEASURED,
        "fidelity_below": _fidelities("below"),
        "fidelity_above": _fidelities("above"),
        "estimate": _estimates,
    },
    "budgets": {
        "pattern": _always(_FIRST_MIX_PATTERN),
        "baseline_tokens": _evaluation_baselines,
        "ratio_to_baseline": _ratios_to_baseline,
    },
    "budget_texts": {
        "kind": _evaluation_kinds,
        "format": _evaluation_formats,
        "language": _evaluation_languages,
        "pattern": _always(_FIRST_MIX_PATTERN),
        "pretokenizer_limit": NOT_MEASURED,
        "baseline_tokens": _evaluation_baselines,
        "limit_to_baseline": NOT_MEASURED,
    },
    "budget_references": {
        "vocabulary": _vocabulary_sizes,
        "baseline_tokens": _evaluation_baselines,
        "ratio_to_baseline": _ratios_to_baseline,
        "trained_on": _always(False),
    },
    "vocabulary_overlap": {"same_order": NOT_MEASURED},
    "claims": {
        "kind": _claim_kinds,
        "source_author": NOT_MEASURED,
        "source_date": NOT_MEASURED,
        "source_url": NOT_MEASURED,
    },
    "prices": {
        "title": lambda rows, run: [_model_title(row["model"]) for row in rows],
        "maker": _model_makers,
        "featured": NOT_MEASURED,
        "newest": NOT_MEASURED,
        "estimate": _estimates,
        "evidence": NOT_MEASURED,
        "stand_in": NOT_MEASURED,
        "input_limit": NOT_MEASURED,
        "window_source": NOT_MEASURED,
        "input_limit_source": NOT_MEASURED,
        "note": NOT_MEASURED,
        "own_price": _always(False),
        "changes_on": NOT_MEASURED,
        "next_input_price": NOT_MEASURED,
        "next_cache_read_price": NOT_MEASURED,
        "next_cache_write_price": NOT_MEASURED,
        "next_output_price": NOT_MEASURED,
        "cache_minimum": NOT_MEASURED,
        "cache_step": NOT_MEASURED,
        "cache_lifetime": NOT_MEASURED,
        "cache_source": NOT_MEASURED,
        "missing_tokenizer": NOT_MEASURED,
        "successor": NOT_MEASURED,
    },
    "model_costs": {"own_price": _always(False)},
    "typical_costs": {"own_price": _always(False)},
    "request_bills": {"own_price": _always(False)},
    "tokenizers": {
        "title": _tokenizer_titles,
        "credit": _tokenizer_credits,
        "accuracy": NOT_MEASURED,
        "own": lambda rows, run: [row["tokenizer"] not in _FIRST_TOKENIZERS for row in rows],
        "has_pieces": NOT_MEASURED,
        "asks_provider": NOT_MEASURED,
        "untried": NOT_MEASURED,
        "added": NOT_MEASURED,
    },
}
# Every table with a `language` has its `tag` too. Earlier releases had it in only a few.
for _table in TABLES.values():
    if {"language", "tag"} <= set(_table.columns):
        STEPS.setdefault(_table.name, {}).setdefault("tag", _tags_of_texts)
