"""The card's tables on the vocabularies: numbers, indents, scripts and the pre-tokenizer limit."""

from token_almanac.core.metrics import Row
from token_almanac.report.card.markdown import ALTERED, LOST, MarkdownCard
from token_almanac.report.export.markdown import escape
from token_almanac.runs.run import Run

SCRIPTS_LISTED, TOKENS_QUOTED, FLOORS_LISTED = 8, 5, 10
_INDENTS = {("space", 4): "4 spaces", ("space", 16): "16 spaces", ("tab", 1): "1 tab"}


def _by_tokenizer(run: Run, table: str, **wanted: object) -> dict[str, Row]:
    """Select a table's rows that have the given values, keyed by tokenizer."""
    rows = run.rows(table)
    return {row["tokenizer"]: row for row in rows if wanted.items() <= row.items()}


def _write_table(
    card: MarkdownCard, heading: str, lines: dict[str, dict[str, str]], names: list[str]
) -> None:
    """Write a table with a column per tokenizer. `lines` maps each row's label to its cells."""
    rows = [[label, *(cells.get(name, "–") for name in names)] for label, cells in lines.items()]
    card.table([heading, *names], rows)


def _share(row: Row | None) -> str:
    if not row:
        return "none"
    return "<0.1%" if row["share"] < 0.001 else f"{row['share']:.1%}"


def _studied(card: MarkdownCard, run: Run) -> list[str]:
    """List the card's tokenizers whose vocabularies could be read."""
    return [name for name in card.labels if name in _by_tokenizer(run, "vocabularies", left_out="")]


def _digit_rule(row: Row) -> str:
    """Describe how a tokenizer splits numbers, as in "in groups of 3, left to right"."""
    if (row["digit_group"] or 0) > 1:
        return f"in groups of {row['digit_group']}, {row['digit_rule']}"
    wording = {"single digits": "into single digits", "irregular": "by no fixed rule"}
    return wording.get(row["digit_rule"], "with digits lost")


def numbers(card: MarkdownCard, run: Run) -> str:
    """Write how each tokenizer splits numbers, and return a sentence on the subject."""
    vocabularies = _by_tokenizer(run, "vocabularies", left_out="")
    rows = [
        [n, _digit_rule(vocabularies[n]), vocabularies[n]["digit_example"]]
        for n in _studied(card, run)
    ]
    if rows:
        card.table(["Tokenizer", "Splits numbers", "Example"], rows, text=(0, 1, 2))
    return (
        f"It splits numbers {_digit_rule(vocabularies[card.subject])}."
        if card.subject in vocabularies
        else ""
    )


def indents(card: MarkdownCard, run: Run) -> None:
    """Write how many tokens an indent takes on each tokenizer."""
    lines = {
        label: {
            name: f"{row['tokens']}{'' if row['preserves_text'] else ALTERED}"
            for name, row in _by_tokenizer(
                run, "vocabulary_indents", indent=indent, width=width
            ).items()
        }
        for (indent, width), label in _INDENTS.items()
    }
    if names := _studied(card, run):
        card.write("The tokens that an indent adds to a line of code:")
        _write_table(card, "Indent", lines, names)


def _remarks(run: Run, subject: str, own: Row) -> str:
    """Describe the subject's nearest other vocabulary, and its unreachable and longest tokens."""

    def quoted(kind: str) -> str:
        rows = [r for r in run.rows("vocabulary_tokens") if r["tokenizer"] == subject]
        shown = [f"“{escape(r['token'][:60])}”" for r in rows if r["kind"] == kind]
        return ", ".join(shown[:TOKENS_QUOTED])

    sentences = []
    if pairs := [row for row in run.rows("vocabulary_overlap") if row["tokenizer"] == subject]:
        nearest = max(pairs, key=lambda row: (row["same_id"], row["shared_tokens"]))
        if nearest["same_id"] <= own["size"] / 2:  # no relative, so go by spelling alone
            nearest = max(pairs, key=lambda row: row["shared_tokens"])
        sentences.append(
            f"Of its tokens, {nearest['shared_tokens']:,} ({nearest['share']:.1%}) are also in "
            f"{escape(nearest['other_tokenizer'])}, {nearest['same_id']:,} of them "
            "under the same id."
        )
    if own["unreachable"]:
        some = f", such as {words}" if (words := quoted("unreachable")) else ""
        sentences.append(
            f"Tokens that their own text doesn't encode to: {own['unreachable']:,}{some}."
        )
    if words := quoted("longest_word"):
        sentences.append(f"Its longest tokens with letters are {words}.")
    return " ".join(sentences)


def write(card: MarkdownCard, run: Run, corpus: str | None) -> None:
    """Write the table of the vocabularies. Its rows on vocabulary use are for `corpus`."""
    vocabularies = _by_tokenizer(run, "vocabularies")
    names, subject = _studied(card, run), card.subject
    if subject in names:
        own = [row for row in run.rows("vocabulary_scripts") if row["tokenizer"] == subject]
        own.sort(key=lambda row: -row["tokens"])
        lines = {"Ordinary tokens": {name: f"{vocabularies[name]['size']:,}" for name in names}}
        for script in (row["script"] for row in own[:SCRIPTS_LISTED]):
            shares = _by_tokenizer(run, "vocabulary_scripts", script=script)
            lines[f"Share: {script}"] = {name: _share(shares.get(name)) for name in names}
        if use := _by_tokenizer(run, "vocabulary_use", corpus=corpus):
            for label, column, number_format in (
                ("Used by", "vocabulary_use", ".1%"),
                ("Rényi efficiency on", "renyi_efficiency", ".3f"),
            ):
                lines[f"{label} {corpus}"] = {
                    name: format(row[column], number_format) if row["valid"] else LOST
                    for name, row in use.items()
                }
        lines["Unreachable tokens"] = {
            name: f"{vocabularies[name]['unreachable']:,}" for name in names
        }
        _write_table(card, "", lines, names)
        card.write(_remarks(run, subject, vocabularies[subject]))
    for name, row in vocabularies.items():
        if row["left_out"]:
            card.write(f"{escape(name)} is left out here: {escape(row['left_out'])}.")


def lower_bounds(card: MarkdownCard, run: Run) -> None:
    """Write the languages whose premium added tokens could lower least.

    No token spans two of the pre-tokenizer's chunks, so their number is a lower bound on tokens.
    """
    rows = [row for row in run.rows("vocabulary_floors") if row["valid"] and row["floor_premium"]]
    own = [row for row in rows if row["tokenizer"] == card.subject]
    if not own:
        if card.subject in _studied(card, run):
            card.write("It has no pre-tokenizer that limits what added tokens could save.")
        return
    own.sort(key=lambda row: (not row["pattern_is_cause"], -row["floor_premium"]))
    split_at_marks = [row for row in own if row["pattern_is_cause"]]
    card.write(
        "### The pre-tokenizer's limit",
        "A tokenizer first splits text into chunks by a pattern, and no token spans two chunks. So "
        "no added tokens can take a text below its number of chunks. These texts have the highest "
        "limits, first those whose words the pattern splits at vowel signs or other marks.",
    )
    card.table(
        ["Text", "Tokens", "Chunks", "Lowest possible premium", "The pattern is the cause"],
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
    if split_at_marks:
        worst = split_at_marks[0]
        card.findings.append(
            f"**Its pattern splits words at their vowel signs or marks** in "
            f"{len(split_at_marks):,} of {len(own):,} texts. No added tokens can take "
            f"{escape(worst['name'])} "
            f"({escape(worst['corpus'])}) below {worst['floor_premium']:.2f}× the tokens of "
            "the language that it is compared with."
        )
