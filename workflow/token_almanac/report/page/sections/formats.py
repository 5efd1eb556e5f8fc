"""The Formats section: what the same records cost in JSON, YAML, CSV and other formats.

Each finding gives its range over the data sets, and names the tokenizers that reverse it.
"""

from collections.abc import Iterator

from token_almanac.core.metrics import Row, group
from token_almanac.report.page.names import display_name
from token_almanac.report.page.sections.ranges import (
    NEGLIGIBLE,
    are_opposite,
    current_noun,
    current_tokenizers,
    extreme_rows,
    format_range,
)
from token_almanac.report.page.view import Figure, Finding, Section, View, where
from token_almanac.report.page.words import listed, marked, plural, times

RATIO = "ratio_to_compact_json"
INTRO = (
    "A cheap format is no use if it drops the data. Each rendering is parsed back and compared: "
    "“exact” returns the same values, “untyped” returns them as text, and “lossy” loses something. "
    "Ratios are to compact JSON, which is one argument away in any serializer."
)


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
                f"{row['dataset']} ({marked(times(row[RATIO]), row)})"
                for row in self.rows_for(name, format_name)
                if are_opposite(own_changes.get(row["dataset"], 0), row[RATIO] - 1)
            ]
            if datasets:
                clauses.append(f"{self.view.names.title(name)} for {listed(datasets)}")
        if clauses:
            return f"Which of the two is cheaper is reversed on {'; on '.join(clauses)}."
        return f"No {current_noun(self.view)} reverses which is cheaper." if others else ""

    def other_winners(self, tokenizer: str, dataset: str) -> str:
        """Write a sentence on the current tokenizers on which another exact format is cheapest."""
        winner = self.winners[tokenizer, dataset]["format"]
        others = [
            row
            for (name, each), row in self.winners.items()
            if each == dataset and name != tokenizer and name in self.current
        ]
        title = self.view.names.title
        clauses = [
            f"{display_name(format_name)} on "
            + listed(marked(title(row["tokenizer"]), row) for row in rows)
            for format_name, rows in group(others, lambda row: row["format"]).items()
            if format_name != winner
        ]
        if clauses:
            return f"The cheapest is instead {', and '.join(clauses)}."
        return f"It is the cheapest on every {current_noun(self.view)}." if others else ""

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
    size = f"For {plural(best['records'], 'record')} of {dataset} on {lead_name}"
    figure = marked(times(best[RATIO]), best)
    sentences = [f"{size}, no format that keeps the data exact costs less than compact JSON."]
    if best[RATIO] < 1:
        sentences = [
            f"{size}, the cheapest format that keeps the data exact is {name}, at {figure} the "
            "tokens of compact JSON."
        ]
        rows = where(costs.rows_for(lead, best["format"]), fidelity="exact")
        if len(rows) > 1:
            sentences.append(
                f"Over {len(rows)} data sets it takes {format_range(rows, RATIO, times)}."
            )
    choices = {"dataset": dataset, "records": str(best["records"]), "on": lead}
    sentence = " ".join([*sentences, costs.other_winners(lead, dataset)]).strip()
    yield Finding(figure, sentence, "format-ranking", choices)


def _format_finding(costs: _FormatCosts, format_name: str) -> Iterator[Finding]:
    """Report how one format compares with compact JSON over all the data sets."""
    lead = costs.view.lead_of(costs.rows)
    rows = costs.rows_for(lead, format_name)
    if len(rows) < 2:
        return
    low, high = (
        f"{marked(times(r[RATIO]), r)} ({r['dataset']})" for r in extreme_rows(rows, RATIO)
    )
    cheaper = sum(row[RATIO] < 1 - NEGLIGIBLE for row in rows)
    sentence = (
        f"On {costs.view.names.tokenizer(lead)}, {display_name(format_name)} takes from {low} to "
        f"{high} the tokens of compact JSON, and is cheaper for {cheaper} of {len(rows)} "
        "data sets. "
        f"{costs.reversals(lead, format_name)}"
    )
    choices = {"focus": format_name, "on": lead}
    yield Finding(format_range(rows, RATIO, times), sentence.strip(), "format-table", choices)


def _escaping_finding(view: View) -> Iterator[Finding]:
    """Report the language that loses most when JSON is escaped to ASCII."""
    lead = view.lead_of(view.rows("format_languages"))
    escaped = where(view.rows("format_languages"), format="json_escaped", ranked=True)
    escaped = [row for row in escaped if row[RATIO]]
    datasets = view.entries("translations", (r["dataset"] for r in where(escaped, tokenizer=lead)))
    if not datasets:
        return

    def language(row: Row) -> str:
        corpus = view.config["translations"][row["dataset"]]["corpus"]
        texts = (each for each in view.languages if each.texts.get(corpus) == row["language"])
        return next((each.label for each in texts), str(row["name"]))

    rows = where(escaped, tokenizer=lead, dataset=datasets[0])
    worst = extreme_rows(rows, RATIO)[1]
    name = language(worst)
    same_language = [row for row in escaped if language(row) == name]
    comparable = [
        row for row in same_language if row["tokenizer"] in (lead, *current_tokenizers(view))
    ]
    figure = marked(times(worst[RATIO]), worst)
    among = f", the most of {plural(len(rows), 'language')}" if len(rows) > 1 else ""
    sentence = (
        f"On {view.names.tokenizer(lead)}, escaping JSON to ASCII takes {name} to {figure} its "
        f"tokens{among}."
    )
    changes = []
    if len({row["dataset"] for row in comparable}) > 1:
        changes.append("other text")
    if len({row["tokenizer"] for row in comparable}) > 1:
        changes.append(f"another {current_noun(view)}")
    if changes:
        sentence += (
            f" With {' or '.join(changes)}, {name} takes {format_range(comparable, RATIO, times)}."
        )
    choices = {"messages": datasets[0], "format": "json_escaped", "on": lead}
    yield Finding(figure, sentence, "format-languages", choices)


def _record_figures(source: str) -> list[Figure]:
    return [
        Figure(
            "format-ranking",
            "Which format is cheapest?",
            "Tokens for the first records of the data set. The fixed cost is the part that doesn't "
            "double when up to ten records are written twice (−1 where the last record saves a "
            "line break); the cost per record is the rest, at the largest size.",
            source,
            ("formats", "format_costs"),
        ),
        Figure(
            "format-sizes",
            "Does the number of records matter?",
            "Tokens over compact JSON's at each size. A header is paid for once, so tables gain as "
            "records are added.",
            source,
            ("formats", "format_crossovers"),
            minor=True,
        ),
        Figure(
            "format-table",
            "Every format and data set",
            "At the largest size measured. A dash marks a format that can't hold the data. A range "
            "is the lowest and highest over the data sets that the format holds without loss. The "
            "current models are those that the run prices.",
            source,
            ("formats",),
        ),
        Figure(
            "renderings",
            "The renderings themselves",
            "The first records in two formats. A long rendering is cut short here, but its count "
            "is of the whole.",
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
        record_findings = [f for name in ("toon", "yaml") for f in _format_finding(costs, name)]
        if view.is_own("records", default_dataset) or len(datasets) == 1:
            record_findings[:0] = _dataset_finding(costs, default_dataset)
        # The finding on escaping comes second.
        findings = [*record_findings[:1], *findings, *record_findings[1:]]
    corpora = {name: view.config["translations"][name]["corpus"] for name in messages}
    if messages:
        figures.append(
            Figure(
                "format-languages",
                "Formats in other languages",
                "The same messages as records of an id and a message, in each language. The ratio "
                "is to compact JSON in that language.",
                view.credit("corpora", corpora.values()),
                ("format_languages",),
            )
        )
    labels = [
        (name, f"{name} ({title})" if (title := view.title("records", name)) else name)
        for name in datasets
    ]
    data = {
        "datasets": labels,
        "first": default_dataset,
        "messages": list(corpora.items()),
    } | costs.sentences()
    return Section("Formats", INTRO, figures, findings, data) if figures else None
