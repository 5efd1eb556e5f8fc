"""What records cost in each format.

The findings on formats, each with its range and with the tokenizers that reverse it.
"""

from collections.abc import Iterator

from token_almanac.core.metrics import Row, group
from token_almanac.report.page.names import spoken
from token_almanac.report.page.sections.ranges import (
    LEVEL,
    current,
    current_noun,
    ends,
    opposed,
    span,
)
from token_almanac.report.page.view import Figure, Finding, Section, View, marked, where
from token_almanac.report.page.words import listed, plural, times

RATIO = "ratio_to_compact_json"


class Costs:
    """Each data set at its largest size, where the count may be ranked and no data is lost."""

    def __init__(self, view: View) -> None:
        self.view, self.current = view, current(view)
        rows = view.rows("formats")
        sizes = group(rows, lambda row: row["dataset"])
        largest = {name: max(row["records"] for row in own) for name, own in sizes.items()}
        self.rows = [
            row
            for row in where(rows, ranked=True)
            if row["records"] == largest[row["dataset"]] and row["fidelity"] != "lossy"
        ]
        self._by_format = group(self.rows, lambda row: (row["tokenizer"], row["format"]))
        exact = where(self.rows, fidelity="exact")
        # A format that only ties with compact JSON is no reason to leave it.
        self.winners = {
            key: min(own, key=lambda row: (row["tokens"], row["format"] != "json_compact"))
            for key, own in group(exact, lambda row: (row["tokenizer"], row["dataset"])).items()
        }

    def of(self, tokenizer: str, form: str) -> list[Row]:
        return self._by_format.get((tokenizer, form), [])

    def reversals(self, tokenizer: str, form: str) -> str:
        """Where a current tokenizer puts the format on the other side of compact JSON."""
        ours = {row["dataset"]: row[RATIO] - 1 for row in self.of(tokenizer, form)}
        others = [name for name in self.current if name != tokenizer and self.of(name, form)]
        said = []
        for name in others:
            turned = [
                f"{row['dataset']} ({marked(times(row[RATIO]), row)})"
                for row in self.of(name, form)
                if opposed(ours.get(row["dataset"], 0), row[RATIO] - 1)
            ]
            if turned:
                said.append(f"{self.view.names.title(name)} for {listed(turned)}")
        if said:
            return f"Which of the two is cheaper is reversed on {'; on '.join(said)}."
        return f"No {current_noun(self.view)} reverses which is cheaper." if others else ""

    def upsets(self, tokenizer: str, dataset: str) -> str:
        """Where a current tokenizer has another cheapest exact format."""
        ours = self.winners[tokenizer, dataset]["format"]
        others = [
            row
            for (name, each), row in self.winners.items()
            if each == dataset and name != tokenizer and name in self.current
        ]
        title = self.view.names.title
        said = [
            f"{spoken(form)} on {listed(marked(title(row['tokenizer']), row) for row in own)}"
            for form, own in group(others, lambda row: row["format"]).items()
            if form != ours
        ]
        if said:
            return f"The cheapest is instead {', and '.join(said)}."
        return f"It is the cheapest on every {current_noun(self.view)}." if others else ""

    def sentences(self) -> dict[str, dict[str, dict[str, str]]]:
        """Those of every view, for the figures."""
        found: dict[str, dict[str, dict[str, str]]] = {"reversals": {}, "upsets": {}}
        for tokenizer, form in self._by_format:
            found["reversals"].setdefault(tokenizer, {})[form] = self.reversals(tokenizer, form)
        for tokenizer, dataset in self.winners:
            found["upsets"].setdefault(tokenizer, {})[dataset] = self.upsets(tokenizer, dataset)
        return found


def of_dataset(costs: Costs, dataset: str) -> Iterator[Finding]:
    lead = costs.view.lead_of(where(costs.rows, dataset=dataset))
    best = costs.winners.get((lead, dataset))
    if not best:
        return
    on, name = costs.view.names.tokenizer(lead), spoken(best["format"])
    size = f"For {plural(best['records'], 'record')} of {dataset} on {on}"
    figure = marked(times(best[RATIO]), best)
    said = [f"{size}, no format that keeps the data exact costs less than compact JSON."]
    if best[RATIO] < 1:
        said = [
            f"{size}, the cheapest format that keeps the data exact is {name}, at {figure} the "
            "tokens of compact JSON."
        ]
        rows = where(costs.of(lead, best["format"]), fidelity="exact")
        if len(rows) > 1:
            said.append(f"Over {len(rows)} data sets it takes {span(rows, RATIO, times)}.")
    choices = {"dataset": dataset, "records": str(best["records"]), "on": lead}
    sentence = " ".join([*said, costs.upsets(lead, dataset)]).strip()
    yield Finding(figure, sentence, "format-ranking", choices)


def of_format(costs: Costs, form: str) -> Iterator[Finding]:
    lead = costs.view.lead_of(costs.rows)
    rows = costs.of(lead, form)
    if len(rows) < 2:
        return
    low, high = (f"{marked(times(r[RATIO]), r)} ({r['dataset']})" for r in ends(rows, RATIO))
    cheaper = sum(row[RATIO] < 1 - LEVEL for row in rows)
    sentence = (
        f"On {costs.view.names.tokenizer(lead)}, {spoken(form)} takes from {low} to {high} the "
        f"tokens of compact JSON, and is cheaper for {cheaper} of {len(rows)} data sets. "
        f"{costs.reversals(lead, form)}"
    )
    choices = {"focus": form, "on": lead}
    yield Finding(span(rows, RATIO, times), sentence.strip(), "format-table", choices)


def of_escaping(view: View) -> Iterator[Finding]:
    lead = view.lead_of(view.rows("format_languages"))
    escaped = [
        r
        for r in where(view.rows("format_languages"), format="json_escaped", ranked=True)
        if r[RATIO]
    ]
    sets = view.entries("translations", (r["dataset"] for r in where(escaped, tokenizer=lead)))
    if not sets:
        return

    def language(row: Row) -> str:
        corpus = view.config["translations"][row["dataset"]]["corpus"]
        texts = (each for each in view.languages if each.texts.get(corpus) == row["language"])
        return next((each.label for each in texts), str(row["name"]))

    rows = where(escaped, tokenizer=lead, dataset=sets[0])
    worst = ends(rows, RATIO)[1]
    name = language(worst)
    alike = [row for row in escaped if language(row) == name]
    wider = [row for row in alike if row["tokenizer"] in (lead, *current(view))]
    figure = marked(times(worst[RATIO]), worst)
    among = f", the most of {plural(len(rows), 'language')}" if len(rows) > 1 else ""
    sentence = (
        f"On {view.names.tokenizer(lead)}, escaping JSON to ASCII takes {name} to {figure} its "
        f"tokens{among}."
    )
    changes = [
        words
        for words, column in (
            ("other text", "dataset"),
            (f"another {current_noun(view)}", "tokenizer"),
        )
        if len({row[column] for row in wider}) > 1
    ]
    if changes:
        sentence += f" With {' or '.join(changes)}, {name} takes {span(wider, RATIO, times)}."
    choices = {"messages": sets[0], "format": "json_escaped", "on": lead}
    yield Finding(figure, sentence, "format-languages", choices)


INTRO = (
    "A cheap format is no use if it drops the data. Each rendering is parsed back and compared: "
    "“exact” returns the same values, “untyped” returns them as text, and “lossy” loses something. "
    "Ratios are to compact JSON, which is one argument away in any serializer."
)


def _figures_of_records(source: str) -> list[Figure]:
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
    figures, findings = [], list(of_escaping(view))
    first, costs = "", Costs(view)
    if datasets:
        usual = "penguins" in datasets and not view.is_own("records", datasets[0])
        first = "penguins" if usual else datasets[0]
        figures += _figures_of_records(view.credit("records", datasets))
        of_records = [f for name in ("toon", "yaml") for f in of_format(costs, name)]
        if view.is_own("records", first) or len(datasets) == 1:
            of_records[:0] = of_dataset(costs, first)
        findings = [*of_records[:1], *findings, *of_records[1:]]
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
        "first": first,
        "messages": list(corpora.items()),
    } | costs.sentences()
    return Section("Formats", INTRO, figures, findings, data) if figures else None
