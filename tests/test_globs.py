"""The config's glob patterns."""

import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from token_almanac.core import globs


@given(st.text("ab.[]!-", min_size=1, max_size=4), st.text("ab.*?[]!-", min_size=1, max_size=6))
def test_one_name_matches_as_in_fnmatch(name, pattern):
    assert globs.matches(name, [pattern]) == fnmatch.fnmatchcase(name, pattern)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.po", ["a.po"]),
        ("**/*.po", ["a.po", "de/a.po", "de/x/a.po"]),
        ("de/**", ["de/a.po", "de/x/a.po"]),
        ("d**.po", []),
        ("de[!x]a.po", []),
        ("{language}/*.po", ["de/a.po"]),
    ],
)
def test_only_a_double_star_crosses_folders(pattern, expected):
    names = ["a.po", "de/a.po", "de/x/a.po"]
    assert [name for name in names if globs.matches(name, [pattern])] == expected


def test_the_language_is_captured_and_must_repeat():
    regex = globs.to_regex("{language}/app.{language}.json")
    assert regex.fullmatch("pt_BR/app.pt_BR.json")["language"] == "pt_BR"
    assert not regex.fullmatch("de/app.fr.json")
