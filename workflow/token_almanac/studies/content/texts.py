"""Prepare the content study's texts: documents, seeded identifiers, and spellings of words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from token_almanac.bundle import ROOT
from token_almanac.config.texts import DocumentsEntry
from token_almanac.core.files import read_text
from token_almanac.corpora.documents import read_documents
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.pipeline.text_set import Text, excerpt_of_document, in_blocks
from token_almanac.studies import identifiers


@dataclass(kw_only=True, slots=True)
class ContentItem(Text):
    """A text to count. One that is marked as a sample is only shown, and is in no total."""

    kind: str
    name: str
    items: int = 1  # how many identifiers, words or files the text holds

    def shown_as(self, source: str) -> tuple[str, str, str]:
        return self.kind, self.name, ""


def _document_items(documents: Input[DocumentsEntry]) -> Iterator[ContentItem]:
    """Yield each file or row in blocks, then an excerpt of the longest if samples are allowed."""
    entry, longest = documents.entry, ""
    template = ContentItem(send=entry.send_to_providers, kind=entry.kind, name=documents.name)
    files = read_documents(documents.label, documents.files(), entry.encoding, entry.text).texts
    for blocks in (text for file in files for text in file.texts()):
        for item in in_blocks(template, blocks):
            longest = max(longest, item.text, key=len)
            yield item
    if entry.samples and longest:
        yield replace(template, text=excerpt_of_document(longest), send=False, sample=True)


def _spellings() -> dict[str, list[str]]:
    """Return the same common words in each letter case and naming style."""
    words = [
        word
        for line in read_text(ROOT / "data" / "words.txt").splitlines()
        if not line.startswith("#")
        for word in line.split()
    ]
    # Three-word names. Each follows a space, as a name mostly does in code.
    names = [(word, words[at * 7 % len(words)], words[-at]) for at, word in enumerate(words, 1)]
    return {
        "lower": words,
        "lower_after_space": [f" {word}" for word in words],
        "capitalised": [word.title() for word in words],
        "capitalised_after_space": [f" {word.title()}" for word in words],
        "upper": [word.upper() for word in words],
        "upper_after_space": [f" {word.upper()}" for word in words],
        "snake_case": [f" {a}_{b}_{c}" for a, b, c in names],
        "camelCase": [f" {a}{b.title()}{c.title()}" for a, b, c in names],
    }


def _generated_items() -> Iterator[ContentItem]:
    for name in identifiers.KINDS:
        values = identifiers.draw(name)
        for value in values:
            yield ContentItem(text=value, send=True, kind="identifier", name=name)
        lines = identifiers.one_per_line(name)
        yield ContentItem(
            text=lines, send=True, kind="identifier_per_line", name=name, items=len(values)
        )
        yield ContentItem(text=values[0], send=True, sample=True, kind="identifier", name=name)
    for name, words in _spellings().items():
        for word in words:
            yield ContentItem(text=word, send=True, kind="spelling", name=name)


def prepare(job: Job, documents: Input[DocumentsEntry]) -> None:
    """Write the text set of one `documents` entry."""
    job.write_texts(documents.name, ContentItem, _document_items(documents))


def generate(job: Job) -> None:
    """Write the text set of the identifiers and spellings."""
    job.write_texts("generated", ContentItem, _generated_items())
