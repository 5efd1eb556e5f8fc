"""The twelve formats: what each writes, and what it loses."""

import json
import re
import tomllib
from decimal import Decimal

import pytest
import tomlkit
from hypothesis import example, given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from token_almanac import compare_formats, render_format
from token_almanac.core.parsers.json_text import Number, loads
from token_almanac.formats import base
from token_almanac.formats.comparison import alias_identifiers
from token_almanac.formats.registry import FORMATS, measure_fidelity, render

AWKWARD = [
    *("", " ", "a b", "+1", "a.b", "item", "field", "records", "record", "xmlns", "null", "true"),
    *(
        "008",
        "0E8",
        "1_000",
        "0o7",
        "~",
        "no",
        "2024-01-01",
        "- x",
        "#",
        "<br>",
        "\\",
        "|",
        "<<",
        "=",
    ),
    *(
        "a,b",
        "a\tb",
        "a\nb",
        "a\n",
        "\na",
        "a\r\nb",
        '"',
        "'",
        "é😀",
        "\x85",
        "\u2028",
        "]]>",
        "...",
    ),
]
strings = st.sampled_from(AWKWARD) | st.text('ab,:"\\|\n\t <>&[]{}#-\x1b', max_size=6)
numbers = st.integers(-(10**6), 10**6) | st.sampled_from(["1.10", "1e5", "-2E-7", "0.0", "-0"]).map(
    Number
)
scalars = st.none() | st.booleans() | numbers | strings
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=3)
)
tables = st.lists(st.dictionaries(strings, scalars, max_size=3), max_size=3)


def fidelity(value, name):
    return render(loads(json.dumps(value)), name).fidelity


@pytest.mark.parametrize("name", FORMATS)
@given(values | tables)
def test_every_rendering_parses_back_or_says_why_not(name, value):
    rendering = render(value, name)
    assert rendering.note != "the rendering doesn't parse back"
    assert bool(rendering.note) == (rendering.fidelity != "exact")
    assert not rendering.text.endswith("\n")
    if name in ("json_indented", "json_compact", "json_escaped", "yaml", "toon"):
        assert rendering.fidelity == "exact"
    if name == "xml":
        assert rendering.fidelity != "lossy"


@given(values)
def test_a_yaml_1_2_reader_agrees(value):
    plain = json.loads(FORMATS["json_compact"].write(value))
    assert YAML(typ="safe", pure=True).load(render(value, "yaml").text) == plain


lines = st.lists(st.sampled_from(["a", "\n", "\n", " ", "\t", "'", '"', "...", "#", "\\e"])).map(
    "".join
)


@given(lines, lines)
def test_text_of_several_lines_is_exact_wherever_it_stands(first, last):
    for value in (last, [first, last], {"a": [{"b": first}, 1], "c": {first: last}}):
        text = render(value, "yaml").text
        # A rendering is trimmed, or given a final newline, on its way into a prompt.
        for sent in (text, f"{text}\n"):
            assert YAML(typ="safe", pure=True).load(sent) == value
        assert render(value, "yaml").fidelity == render(value, "toml").fidelity == "exact"


def test_source_code_is_written_as_it_stands():
    files = [{"go": 'if a {\n\tb("c") \n\n}\n'}, {"py": "d\n"}]
    assert render_format(files, "yaml") == (
        '- go: |\n    if a {\n    \tb("c") \n\n    }\n- py: |\n    d\n...'
    )
    assert render_format(files[0], "toml") == "go = '''\n" + files[0]["go"] + "'''"


@given(values.filter(lambda value: "null" not in FORMATS["json_compact"].write(value)))
def test_toml_without_nulls_is_exact(value):
    assert render(value, "toml").fidelity == "exact"


short_keys = st.sampled_from(["a", "b", "c", "a.b", "", "é"])
documents = st.dictionaries(
    short_keys,
    st.recursive(
        st.booleans() | st.integers(-9, 9) | st.text("a'\"\\\t\r\x00\x7fé", max_size=3),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(short_keys, inner, max_size=3),
    ),
)


@given(documents)
@example({"a": [{"b": {"c": {}}, "c": [{}], "a": [1, {"a": {"a": 1, "b": 2}, "b": 3}]}], "b": 1})
def test_toml_is_what_tomlkit_writes_without_its_blank_lines(document):
    expected = re.sub(r"\n+", "\n", tomlkit.dumps(document)).strip("\n")
    assert FORMATS["toml"].write(document) == expected


@pytest.mark.parametrize("name", ["json_columnar", "csv", "tsv", "markdown"])
def test_a_large_table_that_is_nearly_all_empty_is_refused(name):
    each_with_its_own_key = [{f"k{n}": n} for n in range(501)]
    assert "over 99% empty" in render(each_with_its_own_key, name).note
    assert render(each_with_its_own_key[:110], name).fidelity


@pytest.mark.parametrize("name", ["toml", "csv"])
def test_a_long_key_is_not_repeated_without_limit(name, monkeypatch):
    monkeypatch.setattr(base, "MAX_DOTTED_KEY_CHARS", 10_000)
    children = {f"k{n}": {"a": n} for n in range(20)}
    assert "dotted keys would pass the limit" in render({"k" * 1000: children}, name).note
    assert render({"k" * 100: children}, name).fidelity


@pytest.mark.parametrize("name", FORMATS)
def test_a_huge_exponent_is_written_or_refused(name):
    rendering = render(loads('[{"a": 1e4000000}]'), name)
    assert "e4000000" in rendering.text.replace("+", "") or "so large" in rendering.note


@pytest.mark.parametrize("name", ["csv", "tsv"])
@given(st.lists(strings, min_size=1, max_size=3, unique=True), st.data())
def test_a_table_of_strings_is_exact(name, keys, data):
    rows = data.draw(st.lists(st.fixed_dictionaries(dict.fromkeys(keys, strings)), min_size=1))
    assert render(rows, name).fidelity == "exact"


@pytest.mark.parametrize(
    ("value", "back", "expected"),
    [
        (1, Decimal("1.0"), "exact"),
        (1, True, "lossy"),
        (True, 1, "lossy"),
        ("1", 1, "lossy"),
        (1, "1", "untyped"),
        (True, "true", "untyped"),
        (Number("0.10000000000000001"), Decimal("0.1"), "lossy"),
        ([1], [1, 1], "lossy"),
        ({"a": None}, {}, "lossy"),
    ],
)
def test_values_compare_as_json_means_them(value, back, expected):
    assert measure_fidelity(value, back)[0] == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([{"a": "x"}, {"a": ""}], "exact"),
        ([{"a": 1}], "untyped"),
        ([{"a": "x"}, {"a": None}], "untyped"),
        ([{"a": "x", "b": "y"}, {"b": "y"}], "untyped"),
        ([{"a": ""}, {"a": None}], "lossy"),
        ([{"a": None, "b": 1}, {"b": 1}], "lossy"),
        ([{"a": {"b": "x"}}], "lossy"),
        ([{"tags": []}], "lossy"),
        ({"a": "x"}, "lossy"),
        ([1, 2], None),
        ([{"a.b": 1, "a": {"b": 2}}], None),
    ],
)
@pytest.mark.parametrize("name", ["csv", "tsv", "markdown"])
def test_the_fidelity_of_a_table(name, value, expected):
    assert fidelity(value, name) == expected


def test_the_rules_that_we_chose():
    data = [{"+1": "008", "tags": ["a", None], "n": 1.5}]
    assert render_format(data, "csv") == "+1,tags.0,tags.1,n\n008,a,,1.5"
    assert render_format(data, "markdown") == "|+1|tags.0|tags.1|n|\n|-|-|-|-|\n|008|a||1.5|"
    assert render_format(data, "yaml") == "- '+1': '008'\n  tags:\n  - a\n  - null\n  'n': 1.5"
    assert render_format(data, "xml") == (
        '<records><record><field name="+1">008</field><tags><item>a</item><item nil="true"/>'
        "</tags><n>1.5</n></record></records>"
    )
    assert fidelity(data, "toml") is None
    assert tomllib.loads(render_format([{"a": 1, "b": None}], "toml")) == {"records": [{"a": 1}]}
    assert fidelity([{"a": " x"}], "markdown") == "lossy"


def test_ascii_escaping_and_the_baseline(tokenizer):
    def costs(value):
        return {c.format: c.tokens for c in compare_formats(value, [tokenizer("o200k_base")]).costs}

    russian = costs({"msg": "Привет, как дела?"})
    assert (russian["json_compact"], russian["json_escaped"]) == (10, 48)
    uneven = costs({"a": {"b": {"c": [[1, 2], [3, 4]]}}, "ev": [{"id": 1}, {"id": 2, "tag": "x"}]})
    assert (uneven["json_indented"], uneven["toon"], uneven["json_compact"]) == (83, 52, 34)


def test_a_tokenizer_that_loses_whitespace_ranks_nothing(tokenizer):
    assert compare_formats([{"a": {"b": 1}}], [tokenizer("mbert")]).cheapest("exact") is None


def test_aliases():
    uuid, sha = "123e4567-e89b-42d3-a456-426614174000", "ab" * 20
    assert alias_identifiers(f"{uuid} /{sha}/ {uuid} {'1' * 32}") == (f"t1 /t2/ t1 {'1' * 32}", 2)
