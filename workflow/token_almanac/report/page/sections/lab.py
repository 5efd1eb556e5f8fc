"""The section on training a tokenizer: toy tokenizers at each size, and a worked example.

A *mix* is a toy's training text, and an *evaluation* is a text that it is tested on.
"""

from collections.abc import Iterator
from typing import Any

from token_almanac.core.metrics import Row
from token_almanac.report.page.names import display_name
from token_almanac.report.page.sections.ranges import format_extremes, format_median
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import listed, times

RATIO = "ratio_to_baseline"
MEDIAN = "(median)"  # the id of the median test in static/js/sections/lab/toys.js
MAX_OVERLAP = 0.01  # a mix that repeats more of an evaluation counts as trained on it
MAX_NAMED_SLICES = 3  # the finding only counts the slices of a larger mix
INTRO = (
    "Most tokenizers are trained by byte-pair encoding (BPE). A pattern, the pre-tokenizer, splits "
    "the text into words. BPE then starts from single bytes, and again and again merges the most "
    "common adjacent pair into a new vocabulary entry. This run trained small “toy” tokenizers, "
    "to show what the size and the training text do."
)
_SECTIONS = {"corpus": "corpora", "documents": "documents", "records": "records"}
_GROUPS = {"language": "Languages", "records": "Data formats"}
SOURCE = "Toy tokenizers trained in this run, on the inputs listed under Methods"
_FIRST_SEEN = "A tie goes to the pair that is met first in the text."
# The settings of the examples in data/examples.yaml, which a run's tables don't record.
EXAMPLES = {
    "cache": {
        "ties": _FIRST_SEEN,
        "end": "</w>",
        "text": "The cache stores the prefix. The prefix is the cached part. Caching the prefix "
        "makes the next request cheaper. A cached request costs less than an uncached request.",
    },
    "login": {"ties": _FIRST_SEEN, "end": ""},
    "rate": {"ties": "A tie goes to the pair that sorts first.", "end": "_"},
    "representation": {"ties": _FIRST_SEEN, "end": ""},
}


def _source_of(part: dict[str, Any]) -> tuple[str, str]:
    """Return the config section and entry that a mix's slice or an evaluation is taken from."""
    key = next(key for key in (*_SECTIONS, "identifiers") if part.get(key))
    return _SECTIONS.get(key, key), part[key]


def _is_own(view: View, part: dict[str, Any]) -> bool:
    section, name = _source_of(part)
    return name in view.config.get(section, {}) and view.is_own(section, name)


def _name_of(view: View, part: dict[str, Any]) -> str:
    """Describe a slice or an evaluation, as in "legal prose" or "earthquakes as YAML"."""
    section, name = _source_of(part)
    if section == "corpora":
        return view.names.domain(name)
    if not _is_own(view, part):
        name = display_name(name).replace("_", " ")
    if section == "records":
        return f"{name} as {display_name(part.get('format') or 'json_compact')}"
    return name


def _evaluation_entry(view: View, evaluation: str) -> dict[str, Any]:
    """Return an evaluation's config. A corpus gives one for each language, named `NAME:LANG`."""
    entry: dict[str, Any] = view.config["evaluations"][evaluation.partition(":")[0]]
    return entry


def _describe_text(view: View, row: Row) -> dict[str, str]:
    """Name a row of budget_texts.csv for the menus."""
    text = {"id": row["evaluation"], "group": _GROUPS.get(row["kind"], "Prose, code and ids")}
    if row["evaluation"] == "training":
        return text | {"label": "its own training text"}
    entry = _evaluation_entry(view, row["evaluation"])
    if row["kind"] != "language":
        return text | {"label": _name_of(view, entry)}
    found = [each for each in view.languages if each.texts.get(entry["corpus"]) == row["language"]]
    name, language = (found[-1].label, found[-1].id) if found else (row["name"], "")
    return text | {"label": f"{name} in {_name_of(view, entry)}", "language": language}


def _texts(view: View, mix: str) -> list[dict[str, str]]:
    """Describe the evaluations, which all mixes share. With none, offer the training text."""
    rows = where(view.rows("budget_texts"), mix=mix)
    tests = [row for row in rows if row["evaluation"] != "training"]
    texts = [_describe_text(view, row) for row in tests or rows]
    labels = [text["label"] for text in texts]
    for text in texts:
        if labels.count(text["label"]) > 1:
            text["label"] += f" ({text['id']})"
    return texts


def _contents(view: View, mix: str) -> str:
    """List a mix's slices, each with its share of the training bytes if the run recorded that."""
    names = []
    for part in view.config["mixes"][mix]["train"]:
        languages = f" in {', '.join(part['languages'])}" if part.get("languages") else ""
        names.append(_name_of(view, part) + (languages if len(languages) < 20 else ""))
    slices = sorted(where(view.rows("mix_slices"), mix=mix), key=lambda row: row["position"])
    if not slices:
        return listed(names)
    return listed(f"{name} ({row['share']:.0%})" for name, row in zip(names, slices, strict=True))


def _describe_mix(view: View, mix: str) -> dict[str, Any]:
    """Describe a mix, and sort the evaluations by how much of them its toy saw in training."""
    entry = view.config["mixes"][mix]
    sources = {_source_of(part) for part in entry["train"]}
    seen: dict[str, list[str]] = {"trainedOn": [], "sameSource": [], "unseen": []}
    for row in where(view.rows("budget_texts"), mix=mix):
        evaluation = row["evaluation"]
        if evaluation == "training" or (row["overlap"] or 0) > MAX_OVERLAP:
            seen["trainedOn"].append(evaluation)
        elif _source_of(_evaluation_entry(view, evaluation)) in sources:
            seen["sameSource"].append(evaluation)
        elif row["baseline_tokens"]:
            seen["unseen"].append(evaluation)
    pattern = entry["pattern"]
    pattern = f"{pattern}'s pattern" if pattern.isidentifier() else "a custom pattern"
    description = f"“{mix}” was trained on {_contents(view, mix)}, with {pattern}."
    settings = {"pattern": entry["pattern"], "compare": entry.get("compare", [])}
    return {"id": mix, "description": description, **settings, **seen}


def _default_mixes(view: View, mixes: list[str]) -> list[str]:
    """Return the mixes that have the user's own text, or else the one with the most slices."""
    slices = {mix: view.config["mixes"][mix]["train"] for mix in mixes}
    own = [mix for mix in mixes if any(_is_own(view, part) for part in slices[mix])]
    return own or [max(mixes, key=lambda mix: len(slices[mix]))]


def _finding(view: View, mix: dict[str, Any], texts: list[dict[str, str]]) -> Iterator[Finding]:
    """Compare a toy at its largest size with the baseline, on every unseen text."""
    curves = where(view.rows("budgets"), mix=mix["id"], trainer="bpe")
    size = max(row["vocabulary"] for row in curves)
    rows = [row for row in where(curves, vocabulary=size) if row["evaluation"] in mix["unseen"]]
    if not rows:
        return
    labels = {text["id"]: text["label"] for text in texts}
    figure, baseline = format_median(rows, RATIO, times), view.names.tokenizer(view.baseline)
    test = rows[0]["evaluation"]
    result = f"{figure} the tokens of {baseline} for {labels[test]}"
    if len(rows) > 1:
        extremes = format_extremes(rows, RATIO, times, lambda row: labels[row["evaluation"]])
        test = MEDIAN
        result = (
            f"a median of {figure} the tokens of {baseline} on all {len(rows)} test texts from "
            f"inputs that it wasn't trained on, {extremes}"
        )
    training = _contents(view, mix["id"])
    slices = where(view.rows("mix_slices"), mix=mix["id"])
    if len(slices) > MAX_NAMED_SLICES:
        megabytes = sum(row["bytes"] for row in slices) / 1e6
        training = f"a mix of {len(slices)} inputs ({megabytes:,.1f} MB)"
    yield Finding(
        figure,
        f"A toy tokenizer with {size:,} entries, trained here on {training}, takes {result}.",
        "budget-curves",
        {"mix": mix["id"], "evaluation": test},
    )


def _size_figures() -> list[Figure]:
    return [
        Figure(
            "budget-curves",
            "How many tokens does each vocabulary size need?",
            "Each toy is trained once, and measured as it grows. Its entries are 256 bytes and "
            "one for each merge. Its tokens are divided by one real tokenizer's on the same text. "
            "No token spans two of the pattern's words, so no size can go under the pre-tokenizer "
            "limit. A percentage is a share of the training bytes, after weights. A text is unseen "
            "if it is from an input that the toy wasn't trained on, and at most "
            f"{MAX_OVERLAP:.0%} of its 20-word sequences occur there. A real tokenizer may have "
            "been trained on any of these texts. One that loses text, or whose size is not "
            "public, is in the table only.",
            SOURCE,
            ("budgets", "budget_texts", "budget_references", "mix_slices", "merges"),
        ),
        Figure(
            "model-size",
            "Which vocabulary size suits my model?",
            "A larger vocabulary needs fewer tokens, but the model must score every entry for each "
            "token. That takes entries × width parameters, which are the embedding parameters. A "
            "model that doesn't share them between input and output stores twice as many, for the "
            "same compute. Attention over a long context is left out, and would favour a larger "
            "vocabulary. A toy is trained on far less text than a real tokenizer, so its later "
            "merges may save less. The model that is filled in at first is GPT-2 small.",
            SOURCE,
            ("budgets", "mix_slices"),
        ),
    ]


def _algorithms_figure() -> Figure:
    return Figure(
        "kinds",
        "Is BPE cheaper than WordPiece or Unigram?",
        "WordPiece also merges pairs. Its textbook score, count(ab) / (count(a) × count(b)), "
        "favours rare pairs, and the likelihood gain also weighs how often a pair occurs. BERT's "
        "trainer was not published. Unigram starts from many candidate tokens, and removes the "
        "least useful. All are measured on the same words.",
        SOURCE,
        ("budgets", "mix_slices"),
    )


def build(view: View) -> Section | None:
    if not view.rows("example_merges"):
        return None
    example = Figure(
        "worked-example",
        "How does BPE work, step by step?",
        "A word misses its own token when the vocabulary has an entry for the whole word, but an "
        "earlier merge joins its letters another way.",
        "Published worked examples, trained again",
        ("example_merges", "example_pieces"),
    )
    title, data = "Training a tokenizer", {"examples": EXAMPLES}
    names = view.entries("mixes", (row["mix"] for row in view.rows("budgets")))
    if not names:
        return Section(title, INTRO, [example], data=data)
    mixes = {name: _describe_mix(view, name) for name in names}
    texts, defaults = _texts(view, names[0]), _default_mixes(view, names)
    figures = [*_size_figures(), example]
    if any(mix["compare"] for mix in mixes.values()):
        figures.append(_algorithms_figure())
    return Section(
        title,
        INTRO,
        figures,
        list(_finding(view, mixes[defaults[0]], texts)),
        {**data, "mixes": list(mixes.values()), "defaultMixes": defaults, "texts": texts},
    )
