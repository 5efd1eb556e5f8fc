"""Methods, limits, exclusions, licences, pins and the citation."""

from token_almanac.files import read_text
from token_almanac.report.view import Section, View, where
from token_almanac.runs import citation
from token_almanac.tables.schema import grouped


def build(view: View) -> Section:
    exclusions = view.rows("exclusions")
    about = {row["tokenizer"]: row for row in view.rows("tokenizers")}
    context = {
        "tokenizers": [about[name] for name in view.tokenizers if name in about],
        "excluded": grouped(where(exclusions, excluded=True), "corpus", "reason"),
        "dropped": grouped(where(exclusions, excluded=False), "corpus", "reason"),
        "plain": citation.plain(view.run.folder),
        "bibtex": read_text(view.run.folder / citation.BIBTEX),
    }
    return Section("Methods", context)
