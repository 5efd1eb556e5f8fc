"""What the page's worker counts and writes, in Chromium, against the package."""

import json
import random
from pathlib import Path

import pytest
import unicodedata2

from support.browser import browser  # noqa: F401
from support.your_text import counting_page, hosted
from token_almanac.config.load import load
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.core.parsers.json_text import loads
from token_almanac.formats.registry import FORMATS, measure_fidelity, render
from token_almanac.report.browser import folder
from token_almanac.tokenization import rank_file
from token_almanac.tokenization.load import load_entry, vocabulary_files

OFFERED = [
    *("r50k_base", "p50k_base", "cl100k_base", "o200k_base", "qwen", "tekken", "mistral_v1"),
    *("claude_legacy", "gemma4", "mbert"),
]
FRAGMENTS = [
    *(" ", "  ", "\n", "\t", "\r", "\x0b", "\x1c", "\x85", "\xa0", "\u2003", "\u2028", "\u3000"),
    *(
        "\0",
        "\u200b",
        "\ufeff",
        "\ufffd",
        "▁",
        " ⁇ ",
        "'",
        "'s",
        "'LL",
        "ſ",
        "\u212a",
        "/",
        "-",
        "=",
    ),
    *("a", "The", "HTTPServer", " YYYY", "1", "234", "3.14", "٣", "½", "é", "e\u0301", "ﬁ", "Ａ"),
    *("中", "क्", "ि", "한", "\u1112\u1161", "😀", "👩‍👩‍👧", "\U0010ffff", "<s>", "</td>", "> </"),
    *(
        "<|endoftext|>",
        "<|im_start|>",
        "<|turn>",
        "<bos>",
        "<unk>",
        "<EOT>",
        "[INST]",
        "[UNK]",
        "##",
        "<think>",
    ),
]
MEASURE = """async ([name, texts]) => {
  const found = [];
  for (const text of JSON.parse(texts)) found.push(await counter.measure(name, text, 12));
  return JSON.stringify(found);
}"""


def opened(browser, address):  # noqa: F811
    page = browser.new_page()
    page.goto(address)
    page.wait_for_selector("html.ready", state="attached")
    return page


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return counting_page(tmp_path_factory.mktemp("reports"))


@pytest.fixture(scope="module")
def page(browser, site):  # noqa: F811
    with opened(browser, site.as_uri()) as page:
        yield page


def measured(page, name, texts):
    return json.loads(page.evaluate(MEASURE, [name, json.dumps(texts)]))


def awkward_texts():
    rng = random.Random(1)
    mixed = ["".join(rng.choices(FRAGMENTS, k=rng.randint(1, 24))) for _ in range(150)]
    runs = [bit * times for bit in (" ", "\n", "\t", "=", "a", "7", "中") for times in (33, 700)]
    return ["", *FRAGMENTS, *mixed, *runs, "".join(f"a{' ' * n}b\n" for n in range(70))]


def assert_same_counts(page, name, ours, texts):
    for text, found in zip(texts, measured(page, name, texts), strict=True):
        expected = ours.measure(text)
        assert (found.get("tokens"), found.get("valid"), found.get("preserved")) == (
            expected.tokens,
            expected.valid,
            expected.preserved,
        ), (text[:200], found)
        if len(text) < 1000:
            pieces = [{"text": p.text, "ids": list(p.ids)} for p in ours.pieces(text)[:12]]
            if text[:1].isspace() or text[:1] == "▁":  # either may take it for the tokenizer's own
                for first in pieces[:1] + found["pieces"][:1]:
                    first["text"] = first["text"].lstrip(" ")
            assert found["pieces"] == pieces, text


def test_these_are_offered(page):
    listed = page.evaluate("counter.listing.tokenizers")
    assert {name for name in listed if "file" in listed[name]} == {*OFFERED}


@pytest.mark.parametrize("name", OFFERED)
def test_counts_equal_the_packages(page, name, tokenizer, udhr):
    articles = [max(text.units.values(), key=len)[:120] for text in udhr.texts.values()]
    assert len(articles) > 500
    languages = ["\n".join(articles[start::20]) for start in range(20)]
    code = [Path(module.__file__).read_text("utf-8") for module in (folder, json.decoder)]
    digits = " ".join(str(7**power) for power in range(60))
    assert_same_counts(page, name, tokenizer(name), [*languages, *code, digits, *awkward_texts()])


@pytest.mark.parametrize("name", ["o200k_base", "qwen", "claude_legacy", "mbert"])
def test_every_kind_of_character_is_split_and_normalised_alike(page, name, tokenizer, site):
    """The characters at which Unicode's category changes: where two versions of it differ."""
    kinds = [unicodedata2.category(chr(code)) for code in range(0x32400)]
    edges = [chr(c) for c in range(1, len(kinds)) if kinds[c] != kinds[c - 1] and kinds[c] != "Cs"]
    texts = ["".join(f"a{c}'s {c}1\n" for c in edges[i : i + 8]) for i in range(0, len(edges), 8)]
    found = measured(page, name, texts)
    refused = [result["why"] for result in found if "why" in result]
    assert len(refused) < len(texts) / 10 and all("normalises" in why for why in refused)
    for text, result in zip(texts, found, strict=True):
        assert "why" in result or result["tokens"] == tokenizer(name).count(text), ascii(text)


def test_a_static_host_serves_only_what_is_asked_for(browser, site, tokenizer):  # noqa: F811
    with (
        hosted(site.parent.parent) as (host, asked),
        opened(browser, f"{host}/{site.parent.name}/{site.name}") as page,
    ):
        assert_same_counts(page, "mistral_v1", tokenizer("mistral_v1"), ["private words", "more"])
    files = [path.rpartition("/")[2].split("-")[0] for path in asked]
    assert files == ["counting.html", "2026", "engine", "mistral_v1"]


def test_a_text_that_breaks_the_engine_gets_no_count_and_the_next_one_does(page, tokenizer):
    broken, after = measured(page, "r50k_base", [" " * 1_100_000 + "x", "and now"])
    assert "engine failed" in broken["why"]
    assert after["tokens"] == tokenizer("r50k_base").count("and now")


def test_a_users_own_vocabularies_keep_their_own_rules(browser, tmp_path):  # noqa: F811
    singles = [bytes([byte]) for byte in range(256)]
    (tmp_path / "a.tiktoken").write_text(rank_file.dump([*singles, b"23", b"234", b"he", b"The"]))
    (claude,) = vocabulary_files("claude_legacy", load().tokenizers["claude_legacy"]).values()
    spec = json.loads(claude.read_bytes())
    # "The" is a token that no merge makes now, and "<think>" is an added one.
    merges = [pair for pair in spec["model"]["merges"][:3000] if pair.replace(" ", "") != "The"]
    kept = {token: number for token, number in spec["model"]["vocab"].items() if number < 4000}
    spec["model"] |= {"merges": merges, "vocab": kept}
    spec["added_tokens"].append(
        spec["added_tokens"][0] | {"id": 4000, "content": "<think>", "special": False}
    )
    (tmp_path / "b.json").write_text(json.dumps(spec | {"normalizer": None}))
    entries = {
        "gaps": TokenizerEntry(path=str(tmp_path / "a.tiktoken"), pattern=r"\w+|<", share=True),
        "added": TokenizerEntry(path=str(tmp_path / "b.json"), share=True),
    }
    with opened(browser, counting_page(tmp_path, entries).as_uri()) as page:
        for name, entry in entries.items():
            assert_same_counts(page, name, load_entry(name, entry), awkward_texts())


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_saved_file_gets_the_commands_count(page, almanac, here, encoding, line_end):
    lines = ["\ufeff"[: encoding != "utf-8"] + "Grüße, 世界", "", "  two\u2028lines ", ""]
    (here / "a.txt").write_bytes(line_end.join(lines).encode(encoding))
    page.set_input_files("input", here / "a.txt")
    read = page.evaluate("input.readFile(document.querySelector('input').files[0])")
    (row,) = json.loads(almanac("count", "a.txt", "--json", "-t", "r50k_base").out)
    (found,) = measured(page, "r50k_base", [read["text"]])
    assert (found["tokens"], len(read["text"])) == (row["tokens"], row["chars"])


NUMBERS = [
    *("0", "-0", "-0.0", "1.10", "1e5", "1E+5", "1.50e-7", "0.000001", "0.0000009", "-12.5e1"),
    *("9007199254740993", "1" + "0" * 30, "1e21", "1e20", "1.0" + "0" * 40 + "1", "1e400", "0e9"),
    *("9" * 21 + "." + "9" * 12, "0.000000" + "9" * 30, "true", "false", "null"),
]
STRINGS = [
    *(
        "",
        "a",
        "2",
        "10",
        "007",
        "__proto__",
        "toJSON",
        "a b",
        " a",
        "a,b",
        "a: b",
        "-",
        "#",
        "true",
    ),
    *(
        "1e5",
        "é",
        "ſ",
        "\u212a",
        "😀",
        "\u2028",
        "\x7f",
        "\x08\x1f",
        '"\\/',
        "\n",
        "[]",
        "\ufeff",
        "a.b",
    ),
]


def json_text(rng, depth):
    """JSON as typed, so that numbers keep their spelling. Lists often hold rows of one shape."""

    def string(text):
        return json.dumps(text, ensure_ascii=rng.random() < 0.5)

    def fields(keys, below):
        return "{" + ", ".join(f"{string(key)}: {json_text(rng, below)}" for key in keys) + "}"

    keys, count = rng.sample(STRINGS, rng.randint(0, 3)), rng.randint(0, 3)
    match rng.randrange(6) if depth else rng.randrange(2):
        case 0:
            return rng.choice(NUMBERS)
        case 1:
            return string(rng.choice(STRINGS))
        case 2:
            return fields(keys, depth - 1)
        case 3:
            rows = (fields(rng.sample(keys, len(keys)), depth // 3) for _ in range(count))
            return "[" + ",".join(rows) + "]"
        case 4:
            return "{" + ",".join(f'"{9 - at}":{fields(keys, 0)}' for at in range(count)) + "}"
    return "[ " + " ,".join(json_text(rng, depth - 1) for _ in range(count)) + " ]"


FORMS = """async (texts) => {
  const found = [];
  for (const text of JSON.parse(texts)) found.push((await counter.renderings(text)).forms);
  return JSON.stringify(found);
}"""
BY_OTHER_LIBRARIES = {"yaml", "toml"}  # spelled in their own way, so the tests parse them back
CELLS = ["a|b", "a\\", "<br>", "a\tb", "a\r\nb", "a ", '"', "<&>", "item", "XMLa", "\x00", "\uffff"]


def rows_text(rng):
    """A table, whose cells are what CSV, Markdown and XML have to escape."""
    words = rng.sample([*STRINGS, *CELLS], 4)
    cells = words + rng.choice([[], [None], [1], [None, ""]])
    keys = words[: rng.randint(1, 3)]
    rows = [{key: rng.choice(cells) for key in keys if rng.random() < 0.95} for _ in "abc"]
    return json.dumps(rows)


def test_json_is_written_as_the_command_writes_it(page, default_files):
    rng = random.Random(2)
    texts = [text for _ in range(600) if (text := json_text(rng, 4))[0] in "[{"]
    (countries,) = default_files("records.countries").values()
    texts += [f"[{','.join(NUMBERS)}]", countries.read_text("utf-8"), '[{"a.b":1,"a":{"b":2}}]']
    texts += [rows_text(rng) for _ in range(400)]
    for text, found in zip(texts, json.loads(page.evaluate(FORMS, json.dumps(texts))), strict=True):
        assert list(found) == ["given", *FORMATS]
        for name in BY_OTHER_LIBRARIES:
            assert found[name].get("fidelity") == render(loads(text), name).fidelity, text
            if fidelity := found[name].get("fidelity"):
                parsed = FORMATS[name].read(found[name]["text"])
                assert measure_fidelity(loads(text), parsed)[0] == fidelity, (text, found[name])
        for name in FORMATS.keys() - BY_OTHER_LIBRARIES:
            ours, form = render(loads(text), name), found[name]
            assert (form.get("text", ""), form.get("fidelity")) == (ours.text, ours.fidelity), text


@pytest.mark.parametrize(
    ("text", "compact"),
    [
        ('{"a":1}\n\n{"a":2.0}\n', '[{"a":1},{"a":2.0}]'),
        ('```json\n{"a": "```"}\n```', '{"a":"```"}'),
        (
            "Run\n```sh\nls\n```\nand get:\n\n  ~~~~ JSON\n  [1,\n  2]\n  ~~~~\nThat is all.",
            "[1,2]",
        ),
    ],
    ids=["lines", "fence", "reply"],
)
def test_json_lines_and_json_in_a_fence_are_found(page, text, compact):
    (found,) = json.loads(page.evaluate(FORMS, json.dumps([text])))
    assert found["json_compact"]["text"] == compact


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{"a": 1, "\\u0061": 2}', "same key twice"),
        ('["\\ud800"]', "surrogate"),
        ("[" * 66 + "]" * 66, "64 levels"),
        (f"[{'1' * 1001}]", "1000 digits"),
        ("[NaN]", "not valid"),
        ('{"a": 1,}', "not valid"),
    ],
    ids=range(6),
)
def test_json_that_the_command_refuses_is_refused(page, refusal, text, why):
    assert why in page.evaluate("(text) => counter.renderings(text)", text)["why"]
    refusal("formats", "-", "--from", "json", "--emit", "toon", stdin=text.encode())


@pytest.mark.parametrize(
    "text",
    ['{"a": 1,\n "😀": tru}', "[1,\n2\n3]", '{"a"\n 1}', '[\n"a\tb"]', "[1] 2", '{"a": [1, 2'],
)
def test_invalid_json_is_placed_where_python_places_it(page, text):
    with pytest.raises(json.JSONDecodeError) as caught:
        json.loads(text)
    line, column = caught.value.lineno, caught.value.colno
    for given, lines_before in ((text, 0), (f"A reply:\n```json\n{text}\n```", 2)):
        why = page.evaluate("(text) => counter.renderings(text)", given)["why"]
        assert why.endswith(f"at line {line + lines_before}, column {column}")
