"""The Formats section: what the same records cost in JSON, YAML, CSV and other formats.

Each finding gives its median and range over all its tests, and the tokenizers that reverse it.
"""

import math
import statistics
from collections.abc import Iterator

from token_almanac.core.metrics import Row, group
from token_almanac.report.page.names import display_name
from token_almanac.report.page.sections.ranges import (
    NEGLIGIBLE,
    are_opposite,
    current_noun,
    current_tokenizers,
    format_extremes,
    format_median,
    format_spread,
)
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import listed, marked, plural, times

RATIO = "ratio_to_compact_json"
INTRO = (
    "The same records can be written in many formats. Each is compared here with compact JSON, "
    "which has no spaces or line breaks. TOON is a format designed for prompts, which writes "
    "records that have the same keys as a table. Columnar JSON does that in plain JSON: the keys "
    "once, then a list of values for each record. A format is “exact” if reading it back gives the "
    "same data, “untyped” if values such as numbers come back as text, and “lossy” if some data "
    "is lost."
)
_PLACES = ("cheapest", "second cheapest")  # how many alternatives to JSON get a finding


def _dataset_name(view: View, dataset: str) -> str:
    return dataset if view.is_own("records", dataset) else display_name(dataset).replace("_", " ")


class _FormatCosts:
    """The rows that findings use: each data set at its largest size, with no text or data lost."""

    def __init__(self, view: View) -> None:
        self.view, self.current = view, current_tokenizers(view)
        rows = view.rows("formats")
        sizes = group(rows, lambda row: row["dataset"])
        largest = {name: max(row["records"] for row in own) for name, own in sizes.items()}
        self.rows = [
            row
            for row in where(rows, ranked=True)
            if row["records"] == largest[row["dataset"]] and row["fidelity"] != "lossy"
        ]
        self._by_format = group(self.rows, lambda row: (row["tokenizer"], row["format"]))
        # The cheapest exact format, by tokenizer and data set. In a tie, the first in the table.
        rivals = group(self.rows, lambda row: (row["tokenizer"], row["dataset"]))
        self.winners = {
            key: best[0] for key, formats in rivals.items() if (best := where(formats, rank=1))
        }

    def rows_for(self, tokenizer: str, format_name: str) -> list[Row]:
        """Return a format's row for each data set."""
        return self._by_format.get((tokenizer, format_name), [])

    def name_of(self, row: Row) -> str:
        return _dataset_name(self.view, row["dataset"])

    def alternatives(self, tokenizer: str) -> list[list[Row]]:
        """Return the rows of each format besides JSON that is always exact, the cheapest first."""
        exact = where(self.rows, tokenizer=tokenizer, fidelity="exact")
        datasets = {row["dataset"] for row in exact}
        complete = [
            rows
            for name, rows in group(exact, lambda row: row["format"]).items()
            if len(rows) == len(datasets) and not name.startswith("json")
        ]
        return sorted(complete, key=lambda rows: statistics.median(row[RATIO] for row in rows))

    def reversals(self, tokenizer: str, format_name: str) -> str:
        """Write a sentence on the tokenizers that reverse a format's order with compact JSON."""
        own_changes = {
            row["dataset"]: row[RATIO] - 1 for row in self.rows_for(tokenizer, format_name)
        }
        others = [
            name for name in self.current if name != tokenizer and self.rows_for(name, format_name)
        ]
        clauses = []
        for name in others:
            datasets = [
                f"{self.name_of(row)} ({marked(times(row[RATIO]), row)})"
                for row in self.rows_for(name, format_name)
                if are_opposite(own_changes.get(row["dataset"], 0), row[RATIO] - 1)
            ]
            if datasets:
                clauses.append(f"{self.view.names.title(name)} for {listed(datasets)}")
        whether = f"Whether {display_name(format_name)} beats compact JSON"
        if clauses:
            return f"{whether} is reversed on {'; on '.join(clauses)}."
        return f"{whether} is the same on every {current_noun(self.view)}." if others else ""

    def other_winners(self, tokenizer: str, dataset: str) -> str:
        """Write a sentence on the current tokenizers on which another exact format is cheapest.

        A format that wins by a negligible margin is only tied.
        """
        winner = self.winners[tokenizer, dataset]["format"]
        others = [
            row
            for (name, each), row in self.winners.items()
            if each == dataset and name != tokenizer and name in self.current
        ]

        def is_tied(best: Row) -> bool:
            rows = where(self.rows_for(best["tokenizer"], winner), dataset=dataset)
            return any(best["tokens"] >= row["tokens"] * (1 - NEGLIGIBLE) for row in rows)

        beaten_by = [row for row in others if not is_tied(row)]
        title = self.view.names.title
        clauses = [
            f"{display_name(format_name)} on "
            + listed(marked(title(row["tokenizer"]), row) for row in rows)
            for format_name, rows in group(beaten_by, lambda row: row["format"]).items()
        ]
        scope = f"For {_dataset_name(self.view, dataset)}"
        if clauses:
            return f"{scope}, the cheapest exact format is instead {', and '.join(clauses)}."
        place = "the cheapest exact format"
        if any(row["format"] != winner for row in others):
            place += f", or within {NEGLIGIBLE:.1%} of it,"
        everywhere = f"{display_name(winner)} is {place} on every {current_noun(self.view)}"
        return f"{scope}, {everywhere}." if others else ""

    def sentences(self) -> dict[str, dict[str, dict[str, str]]]:
        """Write both kinds of sentence for every choice, for the figures' scripts to display."""
        sentences: dict[str, dict[str, dict[str, str]]] = {"reversals": {}, "otherWinners": {}}
        for tokenizer, format_name in self._by_format:
            sentences["reversals"].setdefault(tokenizer, {})[format_name] = self.reversals(
                tokenizer, format_name
            )
        for tokenizer, dataset in self.winners:
            sentences["otherWinners"].setdefault(tokenizer, {})[dataset] = self.other_winners(
                tokenizer, dataset
            )
        return sentences


def _dataset_finding(costs: _FormatCosts, dataset: str) -> Iterator[Finding]:
    """Report the cheapest exact format for one data set."""
    lead = costs.view.lead_of(where(costs.rows, dataset=dataset))
    best = costs.winners.get((lead, dataset))
    if not best:
        return
    lead_name, name = costs.view.names.tokenizer(lead), display_name(best["format"])
    size = f"For {plural(best['records'], 'record')} of {costs.name_of(best)} on {lead_name}"
    figure = marked(times(best[RATIO]), best)
    sentences = [f"{size}, no format that keeps the data exact costs less than compact JSON."]
    if best[RATIO] < 1:
        sentences = [
            f"{size}, the cheapest format that keeps the data exact is {name}, at {figure} the "
            "tokens of compact JSON."
        ]
    sentences.append(costs.other_winners(lead, dataset))
    rows = where(costs.rows_for(lead, best["format"]), fidelity="exact")
    if best[RATIO] < 1 and len(rows) > 1:
        spread = format_spread(rows, RATIO, times)
        sentences.append(f"Over the {len(rows)} data sets that it keeps exact, it takes {spread}.")
    choices = {"dataset": dataset, "records": str(best["records"]), "on": lead}
    yield Finding(figure, " ".join(filter(None, sentences)), "format-ranking", choices)


def _columnar_sentence(costs: _FormatCosts, cheaper: list[Row]) -> str:
    """Compare columnar JSON with TOON, if it is exact on every data set where TOON saves tokens."""
    if not cheaper or cheaper[0]["format"] != "toon":
        return ""
    exact = where(costs.rows_for(cheaper[0]["tokenizer"], "json_columnar"), fidelity="exact")
    columnar = {row["dataset"]: row[RATIO] for row in exact}
    if any(row["dataset"] not in columnar for row in cheaper):
        return ""
    gap = max(abs(columnar[row["dataset"]] - row[RATIO]) for row in cheaper)
    bound = math.ceil(round(100 * gap, 6)) / 100
    return f"On those, JSON that lists its keys only once comes within {times(bound)} of it."


def _format_findings(costs: _FormatCosts) -> Iterator[Finding]:
    """Compare the two cheapest alternatives to JSON with compact JSON, over all the data sets."""
    lead = costs.view.lead_of(costs.rows)
    alternatives = costs.alternatives(lead)
    for place, rows in zip(_PLACES, alternatives, strict=False):
        if len(rows) < 2:
            return
        format_name, figure = rows[0]["format"], format_median(rows, RATIO, times)
        name = "TOON, a format for prompts," if format_name == "toon" else display_name(format_name)
        exact = f"all {len(rows)} data sets without loss"
        rule = (
            f"Besides JSON, {len(alternatives)} formats can hold {exact}. "
            f"{name} is the {place} of them at the median."
        )
        if len(alternatives) == 1:
            rule = f"{name} is the only format besides JSON that can hold {exact}."
        cheaper = [row for row in rows if row[RATIO] < 1 - NEGLIGIBLE]
        sentences = [
            rule,
            f"On {costs.view.names.tokenizer(lead)} it takes a median of {figure} the tokens of "
            f"compact JSON, {format_extremes(rows, RATIO, times, costs.name_of)}, and saves "
            f"tokens on {len(cheaper) or 'none'} of the data sets.",
            _columnar_sentence(costs, cheaper),
            costs.reversals(lead, format_name),
        ]
        choices = {"focus": format_name, "on": lead}
        yield Finding(figure, " ".join(filter(None, sentences)), "format-table", choices)


def _escaping_finding(view: View) -> Iterator[Finding]:
    """Report what escaping JSON to ASCII costs, over all the languages of each set of messages."""
    lead = view.lead_of(view.rows("format_languages"))
    rows = where(view.rows("format_languages"), format="json_escaped", ranked=True, tokenizer=lead)
    by_dataset = group((row for row in rows if row[RATIO]), lambda row: row["dataset"])
    if not by_dataset:
        return

    def language(row: Row) -> str:
        corpus = view.config["translations"][row["dataset"]]["corpus"]
        texts = (each for each in view.languages if each.texts.get(corpus) == row["language"])
        return next((each.label for each in texts), str(row["name"]))

    def scope(dataset: str) -> str:
        corpus = view.config["translations"][dataset]["corpus"]
        return f"{view.names.domain(corpus)} in {plural(len(by_dataset[dataset]), 'language')}"

    first, *others = view.entries("translations", by_dataset)
    rows = by_dataset[first]
    figure = format_median(rows, RATIO, times)
    result = f"{figure} the tokens for {language(rows[0])}"
    if len(rows) > 1:
        extremes = format_extremes(rows, RATIO, times, language)
        result = f"a median of {figure} the tokens for {scope(first)}, {extremes}"
    sentences = [
        f"On {view.names.tokenizer(lead)}, JSON that escapes non-ASCII characters, as Python's "
        f"json.dumps does by default, takes {result}.",
        *(
            f"For {scope(name)} it takes {format_spread(by_dataset[name], RATIO, times)}."
            for name in others
        ),
    ]
    choices = {"messages": first, "format": "json_escaped", "on": lead}
    yield Finding(figure, " ".join(sentences), "format-languages", choices)


def _record_figures(source: str) -> list[Figure]:
    return [
        Figure(
            "format-ranking",
            "Which format is cheapest, on each tokenizer?",
            "The first records of the data set are written in each format and counted. The "
            "overhead is the tokens that are paid once, such as a header. It is the part that "
            "doesn't double when up to ten records are written twice, so it is −1 where the last "
            "record needs no line break. The tokens per record are the rest, at the largest size. "
            "format_crossovers.csv lists the sizes at which two formats change places.",
            source,
            ("formats", "format_costs", "format_crossovers"),
        ),
        Figure(
            "format-table",
            "Does the cheapest format depend on the data?",
            "Each data set is measured at its largest size. A dash means that the format can't "
            "hold the data. The median and the range leave out data sets on which a format is "
            "lossy. The current models are those that this run has prices for.",
            source,
            ("formats",),
        ),
        Figure(
            "renderings",
            "What do the formats look like?",
            "A long text is shortened here, but all of it is counted.",
            source,
            ("renderings",),
        ),
    ]


def build(view: View) -> Section | None:
    datasets = view.entries("records", (row["dataset"] for row in view.rows("formats")))
    messages = view.entries("translations", (r["dataset"] for r in view.rows("format_languages")))
    figures, findings = [], list(_escaping_finding(view))
    default_dataset, costs = "", _FormatCosts(view)
    if datasets:
        use_penguins = "penguins" in datasets and not view.is_own("records", datasets[0])
        default_dataset = "penguins" if use_penguins else datasets[0]
        figures += _record_figures(view.credit("records", datasets))
        record_findings = list(_format_findings(costs))
        if view.is_own("records", default_dataset) or len(datasets) == 1:
            record_findings[:0] = _dataset_finding(costs, default_dataset)
        # The finding on escaping comes second.
        findings = [*record_findings[:1], *findings, *record_findings[1:]]
    corpora = {name: view.config["translations"][name]["corpus"] for name in messages}
    if messages:
        figures.append(
            Figure(
                "format-languages",
                "What does a format cost in other languages?",
                "The same messages are written in each language, as records with an id and a text. "
                "Each ratio is to compact JSON in that language.",
                view.credit("corpora", corpora.values()),
                ("format_languages",),
            )
        )
    data = {
        "datasets": [
            {"id": name, "name": _dataset_name(view, name), "title": view.title("records", name)}
            for name in datasets
        ],
        "first": default_dataset,
        "messages": list(corpora.items()),
    } | costs.sentences()
    return Section("Formats", INTRO, figures, findings, data) if figures else None
