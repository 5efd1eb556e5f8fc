"""A log with bills, from the VCR cassettes in source archives: request_recordings.py ARCHIVE...

It prints each distinct request to a provider's own API.
"""

import gzip
import json
import re
import sys
import tarfile

import yaml

ENDPOINTS = re.compile(
    r"https://(api.openai.com/v1/(chat/completions|responses)$|api.anthropic.com/v1/messages($|\?)"
    r"|generativelanguage.*enerateContent|api.mistral.ai/v1/chat)"
)


class Loader(yaml.CSafeLoader):
    """Passes over the Python objects that some cassettes hold."""


Loader.add_multi_constructor("tag:yaml.org,2002:python/", lambda *_: None)


def text_of(body):
    body = body.get("string", body) if isinstance(body, dict) else body
    if isinstance(body, bytes):
        body = (gzip.decompress(body) if body[:2] == b"\x1f\x8b" else body).decode()
    return body if isinstance(body, str) else json.dumps(body)


def billed(reply, anthropic):
    """A streamed reply gives its usage several times, and the last is final."""

    def last(key):
        return int([0, *re.findall(rf'"{key}":\s*(\d+)', reply)][-1])

    cached = last("cache_read_input_tokens") + last("cache_creation_input_tokens")
    plain = last("promptTokenCount") or last("prompt_tokens") or last("input_tokens")
    return plain + cached * anthropic


def exchanges(archive):
    with tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and member.name.endswith((".yaml", ".yml")):
                data = files.extractfile(member).read()
                if re.search(rb"(?m)^interactions:", data):
                    yield from yaml.load(data, Loader)["interactions"]


def main(archives):
    seen = set()
    for exchange in (each for archive in archives for each in exchanges(archive)):
        address, reply = exchange["request"]["uri"], exchange["response"]
        if not ENDPOINTS.match(address):
            continue
        body = json.loads(text_of(exchange["request"]["body"]))
        tokens = billed(text_of(reply.get("body") or reply.get("content")), "anthropic" in address)
        model = body.get("model") or re.search("models/([^:]+)", address)[1]
        prompt = {key: value for key, value in body.items() if not key.startswith("stream")}
        key = json.dumps([model, prompt], sort_keys=True)
        if tokens and key not in seen:
            seen.add(key)
            print(json.dumps({"model": model, "request": body, "input_tokens": tokens}))


if __name__ == "__main__":
    main(sys.argv[1:])
