"""Open models, counted by their chat templates."""

import datetime
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import requests as r
from token_almanac import UserError, count_request, count_requests
from token_almanac.billing.prompts import template_process
from token_almanac.billing.prompts.counters import counters_for
from token_almanac.config.load import load
from token_almanac.tokenization.chat_files import chat_files
from token_almanac.tokenization.find import find_entry

SMOL = "hub:HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"
# transformers refuses our version of tokenizers, so it gets a folder of its own.
PEER = ["transformers==5.27.1", "tokenizers==0.23.3", "safetensors==0.8.0", "typer==0.29.5"]
THOUGHT = r.said("assistant", "<think>\nThe timetable says so.\n</think>\n\nAt 19:20.")
ODD = {
    "function": {"name": "đặt_vé", "description": "<b> & 'é'", "strict": True},
    "type": "function",
}


def with_calls(**changes):
    body = r.chat(**changes)
    body["messages"][2]["content"] = ""  # SmolLM2's template can't take null
    return body


BODIES = [
    r.plain(),
    r.plain(text="  Chuyến tàu  \n\n<|im_end|> 火车 🚆 e\u0301\n"),
    r.plain(chat_template_kwargs={"enable_thinking": False}),
    {"messages": [r.said("user", "When?"), THOUGHT, r.said("user", "")]},
    with_calls(),
    with_calls(tools=[r.FUNCTION, ODD], result="\nnone\n"),
]


def saved(name, folder):
    folder.mkdir()
    for file, path in chat_files("peer", find_entry(name, load())).items():
        shutil.copy(path, folder / Path(file).name)
    return folder


def test_equal_to_transformers(tmp_path):
    install = ["install", "--quiet", "--no-deps", "--no-compile", "--target", tmp_path / "peer"]
    subprocess.run([sys.executable, "-m", "pip", *install, *PEER], check=True)
    folders = {name: str(saved(name, tmp_path / name[:3])) for name in (SMOL, "qwen")}
    done = subprocess.run(
        [sys.executable, "-P", Path(__file__).parent / "support/apply_chat_template.py"],
        input=json.dumps(dict.fromkeys(folders.values(), BODIES)).encode(),
        env=os.environ | {"PYTHONPATH": str(tmp_path / "peer"), "HF_HUB_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    theirs = json.loads(done.stdout)
    for name, folder in folders.items():
        ours = [count_request(body, name) for body in BODIES]
        assert [found.tokens for found in ours] == theirs[folder]
        for found in ours:
            assert not found.estimate and min(found.parts.values()) >= 0
            assert sum(found.parts.values()) == found.tokens


def test_what_a_template_drops_is_uncounted():
    found = count_request(r.chat(), SMOL)
    assert found.uncounted == tuple(
        f"{x}, which the template drops" for x in ("tools", "tool calls")
    )
    assert found.parts["tool_definitions"] == found.parts["tool_calls"] == 0
    assert count_request(r.chat(), "qwen3-32b").uncounted == ()
    assert count_request(BODIES[3], "qwen").uncounted == (
        "some assistant text, which the template drops",
    )


@pytest.fixture
def with_template(tmp_path):
    folder = saved(SMOL, tmp_path / "model")

    def count(template, body=None):
        (folder / "chat_template.jinja").write_text(template)
        return count_request(body or r.plain(), str(folder))

    return count


def test_a_folders_own_template_by_hand(with_template):
    template = "{{ bos_token }}{% for m in messages %}{{ m.content }}{{ eos_token }}{% endfor %}"
    found = with_template(template, r.plain(text="the"))
    assert (found.tokens, found.parts["user"], found.parts["framing"]) == (3, 1, 2)
    assert with_template("{{ messages[0].content }}", r.plain(text="the")).tokens == 1


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ raise_exception('roles must alternate') }}", "roles must alternate"),
        ("{% for %}", "is broken"),
        ("{{ messages.__class__.__mro__ }}", "unsafe"),
        ("{{ 'a' * 2000000 }}", "prompt past the limit"),
        (
            "{% set s = 'a' * 99999 %}{% for a in s %}{% for b in s %}{% endfor %}{% endfor %}",
            "limit of 2 s",
        ),
        (
            "{% macro m(n) %}{% if n %}{% set a = m(n - 1) %}{% set b = m(n - 1) %}{% endif %}"
            "{% endmacro %}{{ m(60) }}",
            "limit of 2 s",
        ),
        (
            "{% set n = namespace(s='ab') %}"
            "{% for _ in range(30) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
            "256 MB of memory",
        ),
    ],
)
def test_a_failing_template_is_one_message(with_template, template, cause):
    with pytest.raises(UserError, match=cause):
        with_template(template)
    assert with_template("{{ messages[0].content }}", r.plain(text="the")).tokens == 1


def test_a_runaway_template_is_not_run_again_for_each_line(tmp_path, monkeypatch):
    folder = saved(SMOL, tmp_path / "model")
    (folder / "chat_template.jinja").write_text("{{ 'a' * 2000000 }}")
    jobs = counted_renderings(monkeypatch)
    with pytest.raises(UserError, match="2 more couldn't be counted"):
        list(count_requests([r.chat()] * 3, str(folder)))
    assert len(jobs) == 1


def counted_renderings(monkeypatch):
    jobs, render = [], template_process.render
    monkeypatch.setattr(template_process, "render", lambda job: jobs.append(job) or render(job))
    return jobs


def test_renderings_are_few_however_many_messages(monkeypatch, tokenizer):
    jobs = counted_renderings(monkeypatch)
    turns = [r.said("user", "When?"), THOUGHT] * 500 + [r.said("user", "When?")]
    found = count_request({"messages": turns}, "qwen")
    assert len(jobs) == 3
    assert found.parts["user"] == 501 * tokenizer("qwen").count("When?")
    assert found.parts["assistant"] == pytest.approx(
        500 * tokenizer("qwen").count("At 19:20."), abs=500
    )


def test_a_template_for_tools_in_a_file_of_its_own(with_template, tmp_path):
    (tmp_path / "model/additional_chat_templates").mkdir()
    (tmp_path / "model/additional_chat_templates/tool_use.jinja").write_text(
        "{{ bos_token }}{{ tools[0].function.name }}{{ eos_token }}{{ messages[0].content }}"
    )
    plain, tools = "{{ messages[0].content }}", [{"function": {"name": "time"}}]
    assert with_template(plain, r.plain(text="the")).tokens == 1
    assert with_template(plain, r.plain(text="the", tools=tools)).tokens == 4


TWO_TOKENS = "{{ bos_token }}{{ messages[0].content }}"


@pytest.mark.parametrize(
    "changes",
    [
        {"chat_template": TWO_TOKENS, "model_max_length": float("inf")},
        {"chat_template": {"rag": "unused", "default": TWO_TOKENS}},
        {"chat_template": [{"name": "default", "template": TWO_TOKENS}]},
    ],
)
def test_settings_in_every_form_that_transformers_reads(tmp_path, changes):
    settings = saved(SMOL, tmp_path / "model") / "tokenizer_config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | changes))
    assert count_request(r.plain(text="the"), str(settings.parent)).tokens == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('{"chat_template": {"rag": "x"}}', "no default chat template, only rag"),
        ('{"chat_template": [1]}', "`chat_template` .* is broken"),
        ('{"chat_template": "x", "added_tokens_decoder": {"a": 1}}', "added_tokens_decoder"),
        ("[]", "tokenizer_config.json doesn't hold a JSON object"),
        ("{", "tokenizer_config.json is not JSON"),
    ],
)
def test_broken_settings_are_named(tmp_path, settings, message):
    folder = saved(SMOL, tmp_path / "model")
    (folder / "tokenizer_config.json").write_text(settings)
    with pytest.raises(UserError, match=message):
        count_request(r.plain(), str(folder))


def test_a_folders_counters_are_reused_until_a_file_changes(tmp_path):
    folder = saved(SMOL, tmp_path / "model")

    def load_counters():
        return counters_for("mine", find_entry(str(folder), load()), datetime.date(2026, 1, 1))

    first = load_counters()
    assert load_counters() is first
    (folder / "chat_template.jinja").write_text(TWO_TOKENS)
    assert load_counters() is not first
