"""Compare a run with the bare library calls that it needs. Run as a script, this makes them."""

import sys
from contextlib import chdir
from pathlib import Path

from measure import ALMANAC, HERE, cost, report

# A fixed piece of work: the inputs and five studies of the first published run.
CONFIG = HERE.parent / "reports/2026-12-25-d9c71155be92/config.yaml"


def peer():
    """Do the libraries' work in one process, on the texts that the run prepared.

    Every tokenizer loads, encodes and decodes, every format writes and reads, rustbpe trains BPE,
    and sentencepiece trains Unigram. WordPiece has no library here, and is left out.
    """
    import rustbpe

    from token_almanac import Settings
    from token_almanac.config.load import load_files
    from token_almanac.formats.registry import FORMATS
    from token_almanac.pipeline import paths, text_set
    from token_almanac.pipeline.job import Job
    from token_almanac.pipeline.project import Project
    from token_almanac.studies import slices
    from token_almanac.studies.formats.renderings import BASELINE, PreparedRendering
    from token_almanac.studies.registry import STUDIES
    from token_almanac.tokenization.load import load_entry
    from token_almanac.training import other_algorithms

    project = Project(load_files([CONFIG]), STUDIES)
    folders = {label: Path(paths.texts(label)) for label in project.labels()}
    texts = [text for folder in folders.values() for text in text_set.stream(folder)]
    for name, entry in project.config.tokenizers.items():
        tokenizer = load_entry(name, entry)
        for text in texts:
            tokenizer.decode(tokenizer.encode(text))
    for label, folder in folders.items():
        if label.startswith(("records.", "translations.")):
            for rendering in text_set.read(folder, PreparedRendering):
                if rendering.format == BASELINE:
                    value = FORMATS[BASELINE].read(rendering.text)
                    for form in FORMATS.values():
                        written = form.write(value)
                        if rendering.plain:
                            form.read(written)
    job = Job(Path(), list(Path(paths.texts("")).parent.iterdir()), {}, print)
    for mix in project.config.mixes.values():
        texts = [each.text for part in mix.train for each in slices.texts_of("", part, job)]
        rustbpe.Tokenizer().train_from_iterator(texts, 256 + mix.merges, pattern=Settings().pattern)
        for size in mix.compare:
            other_algorithms.unigram(texts, size)


def run():
    cost(ALMANAC, "fetch", "--configfile", CONFIG, repeats=1)
    Path("five-studies").mkdir()
    with chdir("five-studies"):
        ours = cost(ALMANAC, "run", "--cores", 4, "--configfile", CONFIG, repeats=1)
        theirs = cost(sys.executable, __file__, repeats=1)
    report("A run of five studies, against its library work", ours, theirs, 1.5)


if __name__ == "__main__":
    peer()
