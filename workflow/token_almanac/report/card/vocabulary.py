"""The card's tables from the vocabulary study."""

from token_almanac.core.metrics import Row
from token_almanac.report.card.markdown import ALTERED, LOST, MarkdownCard
from token_almanac.report.export.markdown import escape
from token_almanac.runs.run import Run

SCRIPTS_LISTED, TOKENS_QUOTED, FLOORS_LISTED = 8, 5, 10
_INDENTS = {("space", 4): "4 spaces", ("space", 16): "16 spaces", ("tab", 1): "1 tab"}


def _of(run: Run, table: str, **cells: object) -> dict[str, Row]:
    rows = run.rows(table)
    return {row["tokenizer"]: row for row in rows if cells.items() <= row.items()}


def _table(
    sheet: MarkdownCard, heading: str, lines: dict[str, dict[str, str]], names: list[str]
) -> None:
    rows = [[label, *(cells.get(name, "–") for name in names)] for label, cells in lines.items()]
    sheet.table([heading, *names], rows)


def _share(row: Row | None) -> str:
    return "none" if not row else "<0.1%" if row["share"] < 0.001 else f"{row['share']:.1%}"


def _listed(sheet: MarkdownCard, run: Run) -> list[str]:
    return [name for name in sheet.labels if name in _of(run, "vocabularies", left_out="")]


def digit_rule(row: Row) -> str:
    """Such as "in groups of 3, left to right"."""
    if (row["digit_group"] or 0) > 1:
        return f"in groups of {row['digit_group']}, {row['digit_rule']}"
    wording = {"single digits": "into single digits", "irregular": "by no fixed rule"}
    return wording.get(row["digit_rule"], "with digits lost")


def numbers(sheet: MarkdownCard, run: Run) -> str:
    """Write how each cuts numbers, and return a sentence for the summary."""
    found = _of(run, "vocabularies", left_out="")
    rows = [[n, digit_rule(found[n]), found[n]["digit_example"]] for n in _listed(sheet, run)]
    if rows:
        sheet.table(["Tokenizer", "Cuts numbers", "Example"], rows, text=(0, 1, 2))
    return f"It cuts numbers {digit_rule(found[sheet.subject])}." if sheet.subject in found else ""


def indents(sheet: MarkdownCard, run: Run) -> None:
    lines = {
        label: {
            name: f"{row['tokens']}{'' if row['preserves_text'] else ALTERED}"
            for name, row in _of(run, "vocabulary_indents", indent=indent, width=width).items()
        }
        for (indent, width), label in _INDENTS.items()
    }
    if names := _listed(sheet, run):
        sheet.write("The tokens that an indent adds to a line of code:")
        _table(sheet, "Indent", lines, names)


def _remarks(run: Run, subject: str, own: Row) -> str:
    def quoted(kind: str) -> str:
        rows = [r for r in run.rows("vocabulary_tokens") if r["tokenizer"] == subject]
        shown = [f"“{escape(r['token'][:60])}”" for r in rows if r["kind"] == kind]
        return ", ".join(shown[:TOKENS_QUOTED])

    said = []
    if pairs := [row for row in run.rows("vocabulary_overlap") if row["tokenizer"] == subject]:
        near = max(pairs, key=lambda row: (row["same_id"], row["shared_tokens"]))
        near = (
            near
            if near["same_id"] > own["size"] / 2
            else max(pairs, key=lambda r: r["shared_tokens"])
        )
        said.append(
            f"Of its tokens, {near['shared_tokens']:,} ({near['share']:.1%}) are also in "
            f"{escape(near['other_tokenizer'])}, {near['same_id']:,} of them under the same id."
        )
    if own["unreachable"]:
        some = f", such as {words}" if (words := quoted("unreachable")) else ""
        said.append(f"Tokens that their own text doesn't encode to: {own['unreachable']:,}{some}.")
    if words := quoted("longest_word"):
        said.append(f"Its longest tokens with letters are {words}.")
    return " ".join(said)


def write(sheet: MarkdownCard, run: Run, corpus: str | None) -> None:
    found, names, subject = _of(run, "vocabularies"), _listed(sheet, run), sheet.subject
    if found:
        sheet.write("## Vocabulary")
    if subject in names:
        own = [row for row in run.rows("vocabulary_scripts") if row["tokenizer"] == subject]
        own.sort(key=lambda row: -row["tokens"])
        lines = {"Ordinary tokens": {name: f"{found[name]['size']:,}" for name in names}}
        for script in (row["script"] for row in own[:SCRIPTS_LISTED]):
            shares = _of(run, "vocabulary_scripts", script=script)
            lines[f"Share: {script}"] = {name: _share(shares.get(name)) for name in names}
        if use := _of(run, "vocabulary_use", corpus=corpus):
            for label, column, form in (
                ("Used by", "vocabulary_use", ".1%"),
                ("Rényi efficiency on", "renyi_efficiency", ".3f"),
            ):
                lines[f"{label} {corpus}"] = {
                    name: format(row[column], form) if row["valid"] else LOST
                    for name, row in use.items()
                }
        lines["Unreachable tokens"] = {name: f"{found[name]['unreachable']:,}" for name in names}
        _table(sheet, "", lines, names)
        sheet.write(_remarks(run, subject, found[subject]))
    for name, row in found.items():
        if row["left_out"]:
            sheet.write(f"{escape(name)} is left out here: {escape(row['left_out'])}.")


def floors(sheet: MarkdownCard, run: Run) -> None:
    """The languages for which added tokens could do least, and why."""
    rows = [row for row in run.rows("vocabulary_floors") if row["valid"] and row["floor_premium"]]
    own = [row for row in rows if row["tokenizer"] == sheet.subject]
    if not own:
        if sheet.subject in _listed(sheet, run):
            sheet.write("### The floor", "It has no pre-tokenizer that sets one for these texts.")
        return
    own.sort(key=lambda row: (not row["pattern_is_cause"], -row["floor_premium"]))
    torn = [row for row in own if row["pattern_is_cause"]]
    sheet.write(
        "### The floor",
        "No vocabulary takes fewer tokens than the words that its pre-tokenizer cuts a text into. "
        "The lowest premium is that floor over the reference's tokens. These are the highest, "
        "those first where the pattern cuts words at their vowel signs or other marks.",
    )
    sheet.table(
        ["Text", "Tokens", "Floor", "Lowest premium", "The pattern is the cause"],
        [
            [
                f"{row['name']} ({row['corpus']})",
                f"{row['tokens']:,}",
                f"{row['floor_tokens']:,}",
                f"{row['floor_premium']:.2f}×",
                "yes" if row["pattern_is_cause"] else "no",
            ]
            for row in own[:FLOORS_LISTED]
        ],
        text=(0, 4),
    )
    if torn:
        sheet.findings.append(
            f"**Its pattern cuts words at their marks** in {len(torn):,} of {len(own):,} texts. No "
            f"added tokens can take the premium of {escape(torn[0]['name'])} "
            f"({escape(torn[0]['corpus'])}) below {torn[0]['floor_premium']:.2f}×."
        )
