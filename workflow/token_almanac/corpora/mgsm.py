"""MGSM's word problems. A line is a question, a tab and its answer. The question counts."""

import re

from token_almanac.core.decoding import read_text
from token_almanac.core.errors import UserError
from token_almanac.corpora.lines import check_lengths
from token_almanac.corpora.parallel import Corpus, Translation
from token_almanac.download.selection import Files

_LINE = re.compile(r" *\S[^\t]*\t *-?\d[\d,.]*\s*")


def read_mgsm(files: Files) -> Corpus:
    corpus, lengths = Corpus(), {}
    for name, path in files.items():
        language = re.search(r"mgsm_([\w-]+)\.tsv$", name, re.IGNORECASE)
        if not language:
            raise UserError(f"`reader: mgsm` takes files like mgsm_de.tsv. Leave out {name}.")
        lines = [line for line in re.split(r"\r\n?|\n", read_text(path, name=name)) if line.strip()]
        if not all(map(_LINE.fullmatch, lines)):
            raise UserError(f"{name}: each line must be a question, a tab and a number.")
        questions = {str(number): line.split("\t")[0] for number, line in enumerate(lines, 1)}
        corpus.texts[language[1]] = Translation(questions)
        lengths[name] = len(lines), len(lines)
    check_lengths("`reader: mgsm`", lengths, "line", "use MGSM's own files")
    return corpus
