"""The tokenizers, the samples, and where each tokenizer cuts each sample."""

from token_almanac.config.catalogue import our_name, our_tokenizers
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.pipeline import text_set
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.overview import Cuts, SampleRow, TokenizerRow
from token_almanac.tokenization.base import Info

_BY_PROVIDER = "The provider's count of a whole request, less our estimate of its framing."


def describe(name: str, entry: TokenizerEntry, info: Info) -> TokenizerRow:
    """An entry that is one of ours under another name keeps our words and marks."""
    name_of_ours = our_name(entry)
    ours = our_tokenizers()[name_of_ours] if name_of_ours else entry
    return TokenizerRow(
        tokenizer=name,
        algorithm=info.algorithm,
        size=info.size,
        special_tokens=info.special_tokens,
        licence=entry.licence,
        models=", ".join(entry.models),
        note=entry.note,
        estimate=info.estimate,
        title=entry.title or ours.title or name,
        credit=entry.credit or ours.credit,
        accuracy=entry.accuracy or ours.accuracy or (_BY_PROVIDER if info.asks_provider else ""),
        own=not name_of_ours,
        has_pieces=info.has_pieces,
        asks_provider=info.asks_provider,
        untried=entry.untried or ours.untried,
    )


def write(job: Job, tokenizers: list[Input[TokenizerEntry]], labels: list[str]) -> None:
    samples, cuts = [], []
    for label in labels:
        source, shown = label.partition(".")[2] or label, text_set.samples(job.texts(label))
        counted = job.counts(label) if shown else {}
        for line, kind, name, unit, text in shown:
            samples.append(SampleRow(kind=kind, source=source, name=name, unit=unit, text=text))
            cuts += [
                Cuts(
                    kind=kind,
                    source=source,
                    name=name,
                    unit=unit,
                    tokenizer=tokenizer,
                    tokens=counts.tokens[line],
                    cuts=counts.cuts[line][0],
                    decoded=counts.cuts[line][1],
                )
                for tokenizer, counts in counted.items()
                if line in counts.cuts
            ]
    described = [describe(t.name, t.pinned(), job.info(t.name)) for t in tokenizers]
    job.write(TokenizerRow, described)
    job.write(SampleRow, samples)
    job.write(Cuts, cuts)
