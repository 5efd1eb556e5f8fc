"""The warning for a corpus that looks misread."""

import pytest

from support.corpora import read, write
from token_almanac.config.load import load
from token_almanac.corpora.checks import find_suspicions
from token_almanac.corpora.read import read_corpus

ENGLISH = {"ok": "Yes", "secret.hint": "Wait until the green lamp stays lit, and then press {key}."}


@pytest.mark.parametrize(
    ("language", "hint", "warning"),
    [
        ("de", f"{ENGLISH['secret.hint']} / Warten Sie auf die grüne Lampe.", "reference's own"),
        ("ja", f"{ENGLISH['secret.hint']}緑のランプを待ってください。", "reference's own"),
        ("hi", "Warten Sie, bis die grüne Lampe leuchtet.", "not in the script"),
        ("ru", "Ð\u0178Ð¾Ð´Ð¾Ð¶Ð´Ð¸Ñ‚Ðµ Ð·ÐµÐ»Ñ‘Ð½Ð¾Ð¹ Ð»Ð°Ð¼Ð¿Ñ‹", "not in the script"),
        ("de", "Warten.", "far shorter"),
        ("zh", "等绿灯常亮后按{key}。", None),
        ("ja", "緑のLEDが点灯したら{key}を押します。", None),
        ("sr-Latn", "Sačekajte zeleno svetlo, pa pritisnite {key}.", None),
        ("en-GB", ENGLISH["secret.hint"], None),
    ],
)
def test_a_unit_is_named_in_the_console_alone(here, capsys, language, hint, warning):
    write({"en.json": ENGLISH, f"{language}.json": {"secret.hint": hint}})
    corpus = read(path="{language}.json")
    notes = [line for line in capsys.readouterr().err.splitlines() if "Look at" in line]
    assert [warning in line and "'secret.hint'" in line for line in notes] == [True] * bool(warning)
    assert "secret" not in repr(corpus.exclusions)


@pytest.mark.parametrize("name", load().corpora)
def test_no_default_corpus_looks_misread(name, default_files):
    entry = load().corpora[name]
    corpus = read_corpus(name, entry, default_files(f"corpora.{name}"))
    assert list(find_suspicions(corpus, entry.reference)) == []
