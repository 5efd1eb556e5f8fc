"""Read a mix's text, train BPE on it, and save its first merges as a tokenizer's folder.

Documents are streamed from their own files and counted as they pass, so a mix needs no copy of
them, and its memory follows its distinct words. Nothing here depends on the evaluations.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from token_almanac.config.base import StrictModel
from token_almanac.config.lab import Mix, TrainingSlice
from token_almanac.config.texts import DocumentsEntry
from token_almanac.core.errors import UserError
from token_almanac.corpora.documents import read_documents
from token_almanac.pipeline import paths
from token_almanac.pipeline.inputs import Input
from token_almanac.pipeline.job import Job
from token_almanac.studies import slices
from token_almanac.training import bpe, new_folder, word_counts
from token_almanac.training.settings import Settings

MODEL = "model.json"
Blocks = Iterable[str]  # one text, in parts


@dataclass(frozen=True)
class MixText:
    """A mix's training text, as one job reads it."""

    job: Job
    name: str
    mix: Mix
    documents: list[Input[DocumentsEntry]]  # the entries that its slices name

    @property
    def label(self) -> str:
        return f"mixes.{self.name}"

    def of_slice(self, part: TrainingSlice) -> Iterator[Blocks]:
        if not part.documents:
            yield from ([each.text] for each in slices.texts_of(self.label, part, self.job))
            return
        source = next(each for each in self.documents if each.name == part.documents)
        entry = source.entry
        for file in read_documents(source.label, source.files(), entry.encoding, entry.text).texts:
            yield from file.texts()

    def __iter__(self) -> Iterator[Blocks]:
        for part in self.mix.train:
            yield from self.of_slice(part)

    def words_by_slice(self) -> list[Counter[str]]:
        """Count the words of each slice. Raise a UserError if one has no text."""
        settings, counted = Settings(split=self.mix.pattern), []
        for part in self.mix.train:
            counted.append(bpe.count_words(self.of_slice(part), settings))
            if not counted[-1]:
                raise UserError(
                    f"{self.label}: its training text is empty in {slices.describe(part)}. "
                    "Give it some text."
                )
        return counted


def weights(mix: Mix) -> list[float] | None:
    """Return the weight of each slice, or None if the text counts as it is."""
    return [part.weight for part in mix.train if part.weight] or None


class SliceInfo(StrictModel):
    """One slice of a mix, as mix_slices.csv reports it."""

    description: str
    size: int  # in bytes, before weights
    weight: float | None
    share: float


class TrainedMix(StrictModel):
    """What training on a mix gave."""

    pattern: str  # as the config gives it
    slices: list[SliceInfo]
    merges: list[tuple[int, int, int]]  # the ids of the pair, and how often it was seen
    words: int  # in the unweighted text
    curve: list[int]  # the unweighted text's tokens after 0, 1, 2, ... merges

    @classmethod
    def load(cls, job: Job, mix: str) -> Self:
        return cls.model_validate_json(job.input(paths.trained(mix, MODEL)).read_bytes())

    def model(self) -> bpe.Model:
        settings = Settings(split=self.pattern)
        model = bpe.Model(settings, bpe.alphabet((), settings))
        for left, right, seen in self.merges:
            model.add(bpe.Merge((left, right), seen))
        return model


def train_mix(mix: Mix, by_slice: list[Counter[str]]) -> TrainedMix:
    """Train BPE on the word counts of a mix's slices, weighted as the mix says."""
    sizes = [word_counts.utf8_size(words) for words in by_slice]
    words = word_counts.combine(by_slice, weights(mix))
    curve = [word_counts.utf8_size(words)]
    scale = sum(sizes) / curve[0]  # weighting multiplies the counts, to keep them whole numbers
    settings = Settings(split=mix.pattern)
    model = bpe.train(words, mix.merges, settings, lambda _, tokens: curve.append(tokens))
    if weights(mix):
        words = word_counts.combine(by_slice)
        (curve,) = model.curves([words])
    amounts = weights(mix) or sizes
    return TrainedMix(
        pattern=mix.pattern,
        slices=[
            SliceInfo(
                description=slices.describe(part),
                size=size,
                weight=part.weight,
                share=amount / sum(amounts),
            )
            for part, size, amount in zip(mix.train, sizes, amounts, strict=True)
        ],
        merges=[(left, right, round(seen * scale)) for (left, right), seen in model.merges],
        words=words.total(),
        curve=curve,
    )


def train(job: Job, name: str, mix: Mix, documents: list[Input[DocumentsEntry]]) -> None:
    """Train on one mix, and save the merges as JSON."""
    trained = train_mix(mix, MixText(job, name, mix, documents).words_by_slice())
    job.log(f"{len(trained.merges):,} merges of {mix.merges:,} on {trained.curve[0]:,} bytes")
    job.output().write_text(trained.model_dump_json(), "utf-8")


def write_tokenizer(job: Job, name: str, mix: str, merges: int | None) -> None:
    """Write the folder of a `{mix: NAME, merges: N}` tokenizer, for tiktoken and transformers."""
    model = TrainedMix.load(job, mix).model()
    if merges is not None:
        if merges > (learned := len(model.merges)):
            raise UserError(
                f"tokenizers.{name} asks for {merges:,} merges, but the text of mixes.{mix} gave "
                f"only {learned:,}. Lower its `merges:`, or train on more text."
            )
        model = model.first(merges)
    for file, text in new_folder.files(model, name).items():
        (job.folder() / file).write_bytes(text.encode())
