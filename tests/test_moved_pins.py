"""When a pin in almanac.lock moves or is lost, no result from the old files is published."""

import base64
import hashlib
import json

import yaml

from support import project
from support.server import serving
from token_almanac import load_tokenizer, open_run

RANKS = b"".join(base64.b64encode(bytes([n])) + b" %d\n" % n for n in range(256))


def test_a_hub_chat_template_that_moves_under_a_pinned_vocabulary(tmp_path):
    files = {"bytes.tiktoken": RANKS}

    def put_on_the_hub(greeting, message):
        """Return the tokens of the logged request: one for each byte."""
        files["chat_template.jinja"] = greeting + b"{{ messages[0].content }}"
        request = {"model": "mine", "messages": [{"role": "user", "content": message}]}
        files["log.jsonl"] = json.dumps(request).encode()
        return len(greeting) + len(message)

    def answer(request):
        commit = hashlib.sha1(b"".join(files.values())).hexdigest()
        info = {"id": "o/r", "sha": commit, "siblings": [{"rfilename": name} for name in files]}
        is_info = request.path.startswith("/api/")
        request.reply(json.dumps(info).encode() if is_info else files[request.path.split("/")[-1]])

    def published_tokens(done):
        rows = open_run(project.published(done, tmp_path)).rows("requests")
        return sum(row["tokens"] for row in rows if row["request"] == "log:log")

    tokenizer = {"hub": "o/r", "files": "bytes.tiktoken", "pattern": "cl100k_base"}
    settings = {
        "defaults": False,
        "studies": ["requests"],
        "tokenizers": {"mine": tokenizer | {"sha256": hashlib.sha256(RANKS).hexdigest()}},
        "requests": {"log": {"hub": "o/r", "files": "log.jsonl"}},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings))
    with serving(answer) as hub:
        env = {"HF_ENDPOINT": hub.url, "ALMANAC_CACHE": str(tmp_path / "cache")}
        expected = put_on_the_hub(b"Hi: ", "Hello")
        assert published_tokens(project.run(tmp_path, env=env)) == expected

        expected = put_on_the_hub(b"A longer greeting: ", "Hello")
        update = [project.ALMANAC, "update", "--configfile", "config.yaml"]
        assert "tokenizers.mine.chat: unchanged" not in project.call(update, tmp_path, env).stdout
        assert published_tokens(project.run(tmp_path, env=env)) == expected

        expected = put_on_the_hub(b"The longest greeting of all: ", "Hello again")
        (tmp_path / "almanac.lock").unlink()
        done = project.run(tmp_path, env=env)
        if done.returncode:
            assert "nothing was published" in done.stderr and len(project.runs_in(tmp_path)) == 2
            done = project.run(tmp_path, env=env)
        assert published_tokens(done) == expected


def test_a_model_and_its_tokenizer_have_one_pin(almanac, here, empty_cache):
    with serving(lambda request: request.reply(RANKS)) as server:
        settings = {
            "tokenizers": {"bytes": {"url": f"{server.url}/a.tiktoken", "pattern": "cl100k_base"}},
            "models": {"mine": {"tokenizer": "bytes", "prices": {"input": 1, "output": 2}}},
        }
        (here / "my.yaml").write_text(yaml.safe_dump(settings))
        done = almanac(
            "count", "-", "-t", "mine", "--total", "--configfile", "my.yaml", stdin=b"abc"
        )
        assert done.out == "3\n"
        assert load_tokenizer("mine", configfile="my.yaml").count("abcd") == 4
        (here / "words.txt").write_text("abab abab abab")
        extend = ("train", "words.txt", "--extend", "mine", "--merges", 1, "--out-dir", "more")
        assert almanac(*extend, "--configfile", "my.yaml").status == 0
    assert list(yaml.safe_load((here / "almanac.lock").read_text())) == ["tokenizers.bytes"]
