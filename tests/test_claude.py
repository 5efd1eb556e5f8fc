"""Claude's estimates, against ctok's own public functions."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from token_almanac import UserError
from token_almanac.config.tokenizers import TokenizerEntry
from token_almanac.download.fetch import fetch
from token_almanac.tokenization import claude
from token_almanac.tokenization.load import load_entry

FRAMING = {"claude3": ("3.0", 7), "claude4_7": ("4.8", 6)}
PARTS = [*"aeTZßяЖ中あकिा1 9.,'’“-_(}\n\t\r\u0301\u00a0🙂", " the", "NASA", "  ", "\n\n", "Hello"]
texts = st.lists(st.sampled_from(PARTS), max_size=30).map("".join)


@pytest.fixture(scope="module")
def ctok():
    """Untouched, in a process of its own."""
    (wheel,) = fetch("ctok", claude.WHEEL).files.values()
    program = (
        "import json, sys; sys.path.insert(0, sys.argv[1]); import ctok\n"
        "for line in sys.stdin: print(ctok.token_count(*json.loads(line)), flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, wheel], **pipes) as process:

        def count(text, version):
            print(json.dumps([text, version]), file=process.stdin, flush=True)
            return int(process.stdout.readline())

        yield count


@pytest.mark.parametrize("name", FRAMING)
@settings(max_examples=300)
@given(text=texts.filter(bool))
def test_a_count_is_ctok_s_without_message_overhead(tokenizer, ctok, name, text):
    version, framing = FRAMING[name]
    assert tokenizer(name).count(text) == ctok(text, version) - framing


@pytest.mark.parametrize("name", FRAMING)
@settings(max_examples=300)
@given(before=texts, after=texts, left=st.sampled_from("aZя"), right=st.sampled_from("aZЖ"))
def test_a_safe_split_changes_no_count(tokenizer, name, before, after, left, right):
    counter, text = tokenizer(name), f"{before}{left} {right}{after}"
    start, end = counter.safe_split.last(text)
    assert counter.count(text[:start]) + counter.count(text[end:]) == counter.count(text)


@pytest.mark.parametrize(
    ("name", "text"), [("claude3", ""), ("claude4_7", ""), ("claude4_7", "\n")]
)
def test_text_that_counts_nothing(almanac, name, text):
    done = almanac("count", "-", "-t", name, "--json", stdin=text.encode())
    (row,) = json.loads(done.out)
    assert (row["tokens"], row["len4_error"], row["estimate"]) == (0, None, True)


def test_its_pieces_are_never_shown(tokenizer, refusal):
    info = tokenizer("claude4_7").info
    assert (info.estimate, info.has_pieces, info.asks_provider) == (True, False, False)
    assert "no pieces" in refusal("show", "Hello", "-t", "claude-opus-5")


def test_a_config_cannot_choose_the_code_that_runs():
    with pytest.raises(UserError, match=f"its SHA-256 is {claude.SHA256}"):
        load_entry("c", TokenizerEntry(ctok="3.0", sha256="0" * 64))
    with pytest.raises(ValueError, match="exactly one of"):
        TokenizerEntry(ctok="3.0", path="other.whl")
