"""Compare a run with the bare library calls that it needs. Run as a script, this makes them."""

import sys
from contextlib import chdir
from pathlib import Path

from measure import ALMANAC, HERE, cost, report

# A fixed piece of work: the inputs and five studies of the first published run.
FIRST_RUN = HERE.parent / "reports/2026-12-25-d9c71155be92"
CONFIG = Path("five-studies.yaml")  # in the working folder; both sides read it


def write_config():
    """Write the first run's config so that it asks for the same work as it did then."""
    import yaml

    from token_almanac.runs.run import Run

    settings = Run(FIRST_RUN).read_config()
    for model in settings["models"].values():
        model["add_tokenizer"] = False  # or its Claude and Gemini models would bring three more
    CONFIG.write_text(yaml.safe_dump(settings, sort_keys=False))


def peer():
    """Do the libraries' work in one process, on the texts that the run prepared."""
    from token_almanac.config.load import load_files
    from token_almanac.pipeline.project import Project
    from token_almanac.studies.registry import STUDIES

    project = Project(load_files([CONFIG]), STUDIES)
    count_and_convert(project)
    train(project)


def count_and_convert(project):
    """Every tokenizer loads, encodes and decodes, and every format writes and reads."""
    from token_almanac.formats.registry import FORMATS
    from token_almanac.pipeline import paths, text_set
    from token_almanac.studies.formats.renderings import BASELINE, PreparedRendering
    from token_almanac.tokenization.load import load_entry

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


def train(project):
    """rustbpe trains BPE, and sentencepiece trains Unigram on the same word counts as in the run.

    WordPiece has no library here, and is left out.
    """
    import rustbpe

    from token_almanac import Settings
    from token_almanac.pipeline import paths
    from token_almanac.pipeline.job import Job
    from token_almanac.studies.budgets.mixes import MixText
    from token_almanac.training import bpe, other_algorithms

    job = Job(Path(), list(Path(paths.texts("")).parent.iterdir()), {}, print)
    for name, mix in project.config.mixes.items():
        settings = Settings(split=mix.pattern)
        texts = ["".join(blocks) for blocks in MixText(job, name, mix, project.inputs("documents"))]
        rustbpe.Tokenizer().train_from_iterator(texts, 256 + mix.merges, pattern=settings.pattern)
        if mix.compare:
            words = bpe.count_words(texts, settings)
            for size in mix.compare:
                other_algorithms.unigram(words, size)


def run():
    Path("five-studies").mkdir()
    with chdir("five-studies"):
        write_config()
        cost(ALMANAC, "fetch", "--configfile", CONFIG, repeats=1)
        ours = cost(ALMANAC, "run", "--cores", 4, "--configfile", CONFIG, repeats=1)
        theirs = cost(sys.executable, __file__, repeats=1)
    report("A run of five studies, against its library work", ours, theirs, 1.35)


if __name__ == "__main__":
    peer()
