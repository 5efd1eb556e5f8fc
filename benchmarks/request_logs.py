"""Counting logs of requests. `request_logs.py KIND FILE MEGABYTES` writes a seeded one."""

import json
import random
import sys
import uuid
import venv
from pathlib import Path

from measure import ALMANAC, HERE, cost, report

LITELLM = "litellm==1.114.2"


def litellm_python(folder=HERE.parent / ".venv" / "litellm"):
    """An interpreter with LiteLLM, which is installed on first use."""
    python, done = folder / "bin" / "python", folder / LITELLM
    if not done.exists():
        venv.create(folder, with_pip=True)
        cost(python, "-m", "pip", "install", "--quiet", LITELLM, repeats=1)
        done.touch()
    return python


class Writer:
    """Words from the UDHR, half of the time in English."""

    def __init__(self):
        from texts import udhr

        self.draw = random.Random(0)
        self.words = {key: text.split() for key, text in udhr().items()}
        self.languages = [*self.words, *["eng"] * len(self.words)]

    def prose(self, words, language="eng"):
        return " ".join(self.draw.choices(self.words[language], k=words))[: words * 12]

    def tool(self, number):
        fields = {f"field_{n}": {"type": "string", "description": self.prose(10)} for n in range(4)}
        schema = {"type": "object", "properties": fields, "required": ["field_0"]}
        function = {"name": f"tool_{number}", "description": self.prose(25), "parameters": schema}
        return {"type": "function", "function": function}

    def turn(self, language):
        key = str(uuid.UUID(int=self.draw.getrandbits(128)))
        rows = [{"id": self.draw.getrandbits(32), "text": self.prose(8, language)} for _ in "12345"]
        function = {"name": f"tool_{self.draw.randrange(5)}", "arguments": f'{{"field_0":"{key}"}}'}
        call = {"id": key, "type": "function", "function": function}
        return [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": key, "content": json.dumps(rows)},
            {"role": "assistant", "content": self.prose(80, language)},
            {"role": "user", "content": self.prose(30, language)},
        ]


def agent(writer):
    """Conversations of up to eight turns, which send their tools and history again each time."""
    system, tools = writer.prose(400), [writer.tool(number) for number in range(8)]
    while language := writer.draw.choice(writer.languages):
        first = writer.prose(30, language)
        messages = [{"role": "system", "content": system}, {"role": "user", "content": first}]
        for _ in range(writer.draw.randint(1, 8)):
            yield {"messages": messages, "tools": tools}
            messages = messages + writer.turn(language)


def prompts(writer):
    """One message each, and no text twice."""
    while language := writer.draw.choice(writer.languages):
        text = writer.prose(writer.draw.randint(20, 600), language)
        yield {"messages": [{"role": "user", "content": text}]}


def billed(writer):
    """The agent's, a request a second, each with a bill of about its size."""
    for second, body in enumerate(agent(writer)):
        sent = len(json.dumps(body)) // 4
        usage = {"prompt_tokens": sent, "completion_tokens": writer.draw.randint(20, 400)}
        usage["prompt_tokens_details"] = {"cached_tokens": sent // 256 * 128}
        yield body | {"usage": usage, "timestamp": 1_790_000_000 + second}


KINDS = {
    "agent": (agent, "an agent's log"),
    "billed": (billed, "an agent's log with bills"),
    "prompts": (prompts, "unrepeated prompts"),
}


def write(kind, path, megabytes):
    with Path(path).open("wb") as file:
        for body in KINDS[kind][0](Writer()):
            file.write(json.dumps({"model": "gpt-4o"} | body, ensure_ascii=False).encode() + b"\n")
            if file.tell() >= float(megabytes) * 1e6:
                return


def run():
    peer = litellm_python()
    for kind, (_, what) in KINDS.items():
        cost(sys.executable, __file__, kind, log := f"{kind}.jsonl", 100, repeats=1)
        theirs = cost(peer, HERE / "request_peer.py", log, repeats=1)
        assert "null" not in theirs.out, "LiteLLM refused a request"
        ours = cost(ALMANAC, "request", log, repeats=1)
        report(f"Count 100 MB of {what}, against LiteLLM", ours, theirs, 1, 500)


if __name__ == "__main__":
    write(*sys.argv[1:])
