"""Write the table of the claims."""

from functools import partial

from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.runs.tables.rows.claims import Claim
from token_almanac.studies.claims import ledger
from token_almanac.studies.claims.bench import ClaimInputs
from token_almanac.tokenization.known import openai_encoding
from token_almanac.tokenization.load import load_entry


def write(job: Job, tokenizers: list[Input[TokenizerEntry]], texts: list[str]) -> None:
    entries = [each.pinned() for each in tokenizers]
    loaders = {name: partial(load_entry, name, e) for e in entries if (name := openai_encoding(e))}
    job.write(
        Claim, ledger.tabulate(ClaimInputs(loaders, {label: job.texts(label) for label in texts}))
    )
