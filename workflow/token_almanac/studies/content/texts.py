"""The texts of the content study: users' documents, seeded identifiers, and spellings."""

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
    """A sample stands beside the items, and is no part of their totals."""

    kind: str
    name: str
    items: int = 1

    def shown_as(self, source: str) -> tuple[str, str, str]:
        return self.kind, self.name, ""


def of_documents(documents: Input[DocumentsEntry]) -> Iterator[ContentItem]:
    """Each file is one item, read a block at a time."""
    entry, longest = documents.entry, ""
    labelled = ContentItem(send=entry.send_to_providers, kind=entry.kind, name=documents.name)
    for document in read_documents(documents.label, documents.files(), entry.encoding).texts:
        for item in in_blocks(labelled, document.blocks()):
            longest = max(longest, item.text, key=len)
            yield item
    if entry.samples and longest:
        yield replace(labelled, text=excerpt_of_document(longest), send=False, sample=True)


def _spellings() -> dict[str, list[str]]:
    words = [
        word
        for line in read_text(ROOT / "data" / "words.txt").splitlines()
        if not line.startswith("#")
        for word in line.split()
    ]
    # A name stands after a space, as it mostly does in code.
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


def generated() -> Iterator[ContentItem]:
    for name in identifiers.KINDS:
        drawn, lined = identifiers.draw(name), identifiers.one_per_line(name)
        yield from (
            ContentItem(text=text, send=True, kind="identifier", name=name) for text in drawn
        )
        yield ContentItem(
            text=lined, send=True, kind="identifier_per_line", name=name, items=len(drawn)
        )
        yield ContentItem(text=drawn[0], send=True, sample=True, kind="identifier", name=name)
    for name, spelled in _spellings().items():
        yield from (
            ContentItem(text=text, send=True, kind="spelling", name=name) for text in spelled
        )


def prepare(job: Job, documents: Input[DocumentsEntry]) -> None:
    job.write_texts(documents.name, ContentItem, of_documents(documents))


def generate(job: Job) -> None:
    job.write_texts("generated", ContentItem, generated())
