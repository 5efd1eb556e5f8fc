"""Write the tables of the tokenizers, the samples, and the token boundaries in each sample."""

from token_almanac.config.catalogue import built_in_name, built_in_tokenizers, default_settings
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.overview import Cuts, SampleRow, TokenizerRow
from token_almanac.tokenization.base import Info

_PROVIDER_ACCURACY = "The provider's count of a whole request, less our estimate of its framing."


def describe(name: str, entry: TokenizerEntry, info: Info) -> TokenizerRow:
    """Build a tokenizer's row. A renamed built-in tokenizer keeps its title, credit and caveats."""
    original_name = built_in_name(entry)
    original = built_in_tokenizers()[original_name] if original_name else entry
    return TokenizerRow(
        tokenizer=name,
        algorithm=info.algorithm,
        size=info.size,
        special_tokens=info.special_tokens,
        licence=entry.licence,
        models=", ".join(entry.models),
        note=entry.note,
        estimate=info.estimate,
        title=entry.title or original.title or name,
        credit=entry.credit or original.credit,
        accuracy=entry.accuracy
        or original.accuracy
        or (_PROVIDER_ACCURACY if info.asks_provider else ""),
        own=not original_name,
        added=original_name not in default_settings()["tokenizers"],
        has_pieces=info.has_pieces,
        asks_provider=info.asks_provider,
        untried=entry.untried or original.untried,
    )


def write(job: Job, tokenizers: list[Input[TokenizerEntry]], labels: list[str]) -> None:
    samples, cuts = [], []
    for label in labels:
        source = label.partition(".")[2] or label
        shown = job.samples(label)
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
