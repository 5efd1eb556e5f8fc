"""What records cost in each format."""

from token_almanac.report.page.sections import format_findings
from token_almanac.report.page.view import Figure, Section, View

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
    figures, findings = [], list(format_findings.of_escaping(view))
    first, costs = "", format_findings.Costs(view)
    if datasets:
        usual = "penguins" in datasets and not view.is_own("records", datasets[0])
        first = "penguins" if usual else datasets[0]
        figures += _figures_of_records(view.credit("records", datasets))
        of_records = [
            f for name in ("toon", "yaml") for f in format_findings.of_format(costs, name)
        ]
        if view.is_own("records", first) or len(datasets) == 1:
            of_records[:0] = format_findings.of_dataset(costs, first)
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
