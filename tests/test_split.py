import itertools
import json

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from test_streaming import BITS
from token_almanac import UserError, split_text
from token_almanac.cli import split as command
from token_almanac.tokenization.split import split

FAMILY = "👨\u200d👩\u200d👧"
MORE = ["\n\n", ". ", "Word ", "? A", "।", "कि", FAMILY, "\n" * 9, "\0"]
texts = st.lists(st.sampled_from(BITS + MORE), max_size=60).map("".join)


def words(text):
    return len(text.split())


def cut(text, limit, overlap=0, count=words):
    return [part.text for part in split(text, count, limit, overlap)]


def check(parts, text, count, limit, overlap):
    for part in parts:
        assert part.text == text[part.start : part.end] != ""
        assert part.tokens == count(part.text) <= limit
    for before, after in itertools.pairwise(parts):
        assert before.start < after.start <= before.end < after.end
        assert count(text[after.start : before.end]) <= overlap
    assert (parts[0].start, parts[-1].end) == (0, len(text)) if text else not parts
    assert overlap or "".join(part.text for part in parts) == text


@pytest.mark.parametrize("name", ["o200k_base", "qwen", "mistral_v1", "mbert", "claude4_7"])
@settings(max_examples=150)
@given(texts, st.integers(9, 30), st.sampled_from([0, 0, 1, 4, 8]))
def test_parts_fit_alone_and_cover_the_text(tokenizer, name, text, limit, overlap):
    parts = split_text(text, limit, overlap, tokenizer(name))
    check(parts, text, tokenizer(name).count, limit, overlap)


@given(texts, st.integers(2, 12), st.integers(0, 1), st.integers(0, 9))
def test_that_holds_where_a_longer_text_counts_less(text, limit, overlap, seed):
    def count(part):
        return max(0, len(part) // 2 + (sum(map(ord, part)) + seed) % 5 - 2) if part else 0

    check(list(split(text, count, limit, overlap)), text, count, limit, overlap)


@given(texts, st.integers(1, 30))
def test_a_character_is_cut_only_if_it_cannot_fit_alone(text, room):
    characters = regex.findall(r"\X", text)
    limit = max(map(len, characters), default=0) + room
    ends = {part.end for part in split(text, len, limit)}
    assert ends <= set(itertools.accumulate(map(len, characters)))


def test_paragraphs_then_sentences_then_words():
    assert cut("A b. C d.\n\nE f. G h.", 6) == ["A b. C d.\n\n", "E f. G h."]
    assert cut("A b c. D e\nf g. H", 5) == ["A b c. ", "D e\nf g. H"]
    assert cut("See e.g. this. And that", 3) == ["See e.g. this. ", "And that"]
    assert cut("a b c d e", 2) == ["a b ", "c d ", "e"]
    assert cut("你好。再见。好", 5, count=len) == ["你好。", "再见。好"]
    assert cut("A b.\r\n\r\nC. D e.", 3) == ["A b.\r\n\r\n", "C. D e."]


def test_a_heading_stays_with_a_paragraph_that_must_be_cut():
    assert cut("Title\n\nA b c. D e f. G h i.", 6) == ["Title\n\nA b c. ", "D e f. G h i."]


def test_overlap_starts_at_a_sentence_or_else_a_word():
    assert cut("A b c. D e. F g h.", 6, 3) == ["A b c. D e. ", "D e. F g h."]
    assert cut("a b c d e f", 4, 1) == ["a b c d ", "d e f"]


@pytest.mark.parametrize("language", ["eng", "jpn", "hin", "amh", "tha"])
def test_real_text_is_cut_at_its_line_or_sentence_ends(tokenizer, udhr, language):
    text = "\n\n".join(udhr.texts[language].units.values())
    parts = split_text(text, 1000, tokenizer=tokenizer("o200k_base"))
    check(parts, text, tokenizer("o200k_base").count, 1000, 0)
    assert all(part.text.endswith("\n") for part in parts[:-1])
    assert len(parts) <= 1.5 * tokenizer("o200k_base").count(text) / 1000 + 1


@pytest.mark.parametrize(
    "text", ["word " * 20_000, "x" * 100_000, "A b. C d.\n\n" * 9000], ids=["words", "run", "prose"]
)
@pytest.mark.parametrize("overlap", [0, 20])
def test_each_character_is_counted_only_a_few_times(text, overlap):
    seen = []
    cut(text, 200, overlap, lambda part: seen.append(len(part)) or len(part) // 4)
    assert sum(seen) < 5 * len(text)


def test_text_that_counts_as_nothing_is_kept(tokenizer):
    (part,) = split_text("\n", 5, tokenizer=tokenizer("claude4_7"))
    assert (part.text, part.tokens) == ("\n", 0)
    assert cut(" " * 50_000 + "a b", 1) == [" " * 50_000 + "a ", "b"]


def test_the_command_prints_a_line_for_each_part(almanac, here):
    (here / "d").mkdir()
    (here / "d/a").write_bytes("\ufeffOne two.\r\n\r\nThree\u2028four.".encode())
    (here / "d/b").write_bytes(b"caf\xe9")
    (here / "d/c").touch()
    done = almanac("split", "d", "--tokens", 6)
    assert [json.loads(line) for line in done.out.splitlines()] == [
        {"file": "d/a", "start": 0, "end": 10, "tokens": 3, "text": "One two.\n\n"},
        {"file": "d/a", "start": 10, "end": 21, "tokens": 4, "text": "Three\u2028four."},
    ]
    assert "d/b is not UTF-8" in done.err and "d/c is empty" in done.err
    raw = json.loads(almanac("split", "d/a", "--tokens", 99, "--raw", "-t", "claude3").out)
    assert raw["text"].encode() == (here / "d/a").read_bytes() and raw["estimate"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--tokens 0", "1 token or more"),
        ("--tokens 5 --reserve 5", "less than --tokens"),
        ("--tokens 5 --overlap 5", "from 0 to 4"),
        ("--tokens 1 -t r50k_base", "offset 2 takes 2 tokens alone"),
        ("--tokens 5 -t qwen -t llama4", "one tokenizer"),
        ("", "--tokens"),
    ],
)
def test_a_mistake_gets_one_line_and_no_parts(refusal, words, message):
    assert message in refusal("split", "-", *words.split(), stdin="a 今".encode())


def test_limits(refusal, monkeypatch):
    monkeypatch.setattr(command, "MAX_CHARACTERS", 3)
    assert "limit of 3 characters" in refusal("split", "-", "--tokens", 5, stdin=b"four")
    with pytest.raises(UserError, match="overlap"):
        cut("a", 2, -1)


def test_room_is_left_for_special_tokens(almanac, here):
    vocabulary = {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "fox": 3}
    template = [{"SpecialToken": {"id": mark, "type_id": 0}} for mark in ("[CLS]", "[SEP]")]
    template.insert(1, {"Sequence": {"id": "A", "type_id": 0}})
    marks = {m: {"id": m, "ids": [vocabulary[m]], "tokens": [m]} for m in ("[CLS]", "[SEP]")}
    spec = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": template,
            "pair": [*template, {"Sequence": {"id": "B", "type_id": 1}}, template[-1]],
            "special_tokens": marks,
        },
        "model": {
            "type": "WordPiece",
            "vocab": vocabulary,
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    }
    (here / "tokenizer.json").write_text(json.dumps(spec))
    words = ("split", "-", "--tokens", 8, "-t", "./tokenizer.json")
    assert "`--reserve 2`" in almanac(*words, stdin=b"fox " * 15).err
    done = almanac(*words, "--reserve", 2, stdin=b"fox " * 15)
    parts = [json.loads(line) for line in done.out.splitlines()]
    assert ([part["text"].count("fox") for part in parts], done.err) == ([6, 6, 3], "")


def test_a_run_of_flags_is_cut_between_them():
    parts = split("🇩🇪🇫🇷🇯🇵" * 50, len, 15, overlap=3)
    assert all(part.start % 2 == part.end % 2 == 0 for part in parts)


def test_a_name_cannot_drive_the_terminal(almanac, here):
    name = "a\x1b[31m\u202eb"
    (here / name).write_text("One two.")
    trained = almanac("train", name, "--merges", 1, "--out", f"{name}.tiktoken")
    shown = almanac("show", "One", "-t", f"./{name}.tiktoken")
    parted = almanac("split", name, "--tokens", 9)
    for done in (trained, shown, parted, almanac("count", name, "absent" + name)):
        assert "202e" in done.out + done.err and not {"\x1b", "\u202e"} & {*done.out + done.err}
    assert json.loads(parted.out)["file"] == name
