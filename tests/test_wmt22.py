"""WMT22's readers, on made-up files with the real archive's names."""

import pytest

from token_almanac import UserError
from token_almanac.corpora import wmt22


def files(folder, texts):
    paths = {f"generaltest2022.{name}": folder / name for name in texts}
    for name, lines in texts.items():
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    return paths


def pairs(corpus, language):
    english = corpus.texts["en"].units
    return sorted((english[unit], text) for unit, text in corpus.texts[language].units.items())


FROM_ENGLISH = {
    "en-de.src.en": ["yes", "no", "yes"],
    "en-de.ref.B.de": ["doch", "nee", "doch"],
    "en-de.ref.A.de": ["ja", "nein", "jawohl"],
    "en-cs.src.en": ["no", "yes", "yes"],
    "en-cs.ref.B.cs": ["ne", "ano", "jo"],
}


def test_pairs_from_english_are_aligned_though_their_lines_are_in_different_orders(tmp_path):
    corpus = wmt22.read_from_english(files(tmp_path, FROM_ENGLISH))
    assert pairs(corpus, "de") == [("no", "nein"), ("yes", "ja"), ("yes", "jawohl")]
    assert pairs(corpus, "cs") == [("no", "ne"), ("yes", "ano"), ("yes", "jo")]


def test_each_pair_into_english_is_compared_with_its_own_english(tmp_path):
    texts = {"de-en.src.de": ["Hund"], "de-en.ref.A.en": ["dog"]}
    texts |= {"cs-en.src.cs": ["kočka", "myš"], "cs-en.ref.B.en": ["cat", "mouse"]}
    corpus = wmt22.read_into_english(files(tmp_path, texts))
    corpus.align("en")
    assert pairs(corpus, "de") == [("dog", "Hund")]
    assert pairs(corpus, "cs") == [("cat", "kočka"), ("mouse", "myš")]
    assert {each.reason for each in corpus.exclusions} == {
        "these lines were written in another language"
    }


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"de-en.src.de": ["ja"]}, "Leave out generaltest2022.de-en.src.de"),
        ({"en-ja.src.en": ["yes"]}, "both its source and its reference"),
        ({"en-cs.ref.B.cs": ["ne"]}, "must be equally long"),
        ({"en-cs.src.en": ["a", "b", "c"]}, "has its own English"),
    ],
)
def test_files_that_cannot_be_aligned_are_refused(tmp_path, changes, said):
    with pytest.raises(UserError, match=said):
        wmt22.read_from_english(files(tmp_path, FROM_ENGLISH | changes))
