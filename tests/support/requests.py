"""One small conversation in each API's shape, and counting through the command."""

import io
import json
from pathlib import Path

from token_almanac.billing.logs.files import read_values
from token_almanac.billing.logs.read import Log, LogSource

SYSTEM, QUESTION, ANSWER = "You sell train tickets.", "When is the next train to Hue?", "At 19:20."
SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string", "description": "Where to go"}},
    "required": ["city"],
}
NAMED = {"name": "next_train", "description": "Find a departure"}
FUNCTION = {"type": "function", "function": NAMED | {"parameters": SCHEMA}}
ARGUMENTS, RESULT = '{"city":"Hue"}', '{"leaves":"19:20"}'


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def plain(model="gpt-4o", text=QUESTION, **more):
    return {"model": model, "messages": [said("user", text)], **more}


def chat(model="gpt-4o", result=RESULT, tools=(FUNCTION,)):
    function = {"name": "next_train", "arguments": ARGUMENTS}
    messages = [
        said("system", SYSTEM),
        said("user", QUESTION),
        said(
            "assistant", None, tool_calls=[{"id": "c1", "type": "function", "function": function}]
        ),
        said("tool", result, tool_call_id="c1"),
        said("assistant", ANSWER),
        said("user", "Thanks"),
    ]
    return {"model": model, "messages": messages, "tools": list(tools)}


def responses(model="gpt-4o"):
    items = [
        said("user", [{"type": "input_text", "text": QUESTION}]),
        {"type": "function_call", "call_id": "c1", "name": "next_train", "arguments": ARGUMENTS},
        {"type": "function_call_output", "call_id": "c1", "output": RESULT},
        said("assistant", [{"type": "output_text", "text": ANSWER}], type="message"),
        said("user", "Thanks"),
    ]
    tools = [{"type": "function", **FUNCTION["function"]}]
    return {"model": model, "instructions": SYSTEM, "input": items, "tools": tools}


def anthropic(model="claude-sonnet-4-5"):
    call = {"type": "tool_use", "id": "c1", "name": "next_train", "input": {"city": "Hue"}}
    messages = [
        said("user", QUESTION),
        said("assistant", [call]),
        said("user", [{"type": "tool_result", "tool_use_id": "c1", "content": RESULT}]),
        said("assistant", [{"type": "text", "text": ANSWER}]),
        said("user", "Thanks"),
    ]
    tools = [NAMED | {"input_schema": SCHEMA}]
    return {
        "model": model,
        "max_tokens": 99,
        "system": SYSTEM,
        "messages": messages,
        "tools": tools,
    }


def gemini(model="gemini-2.0-flash"):
    turns = [
        ("user", {"text": QUESTION}),
        ("model", {"functionCall": {"name": "next_train", "args": {"city": "Hue"}}}),
        ("user", {"functionResponse": {"name": "next_train", "response": {"leaves": "19:20"}}}),
        ("model", {"text": ANSWER}),
        ("user", {"text": "Thanks"}),
    ]
    return {
        "model": model,
        "systemInstruction": {"parts": [{"text": SYSTEM}]},
        "contents": [{"role": role, "parts": [part]} for role, part in turns],
        "tools": [{"functionDeclarations": [FUNCTION["function"]]}],
    }


def write_log(*lines, name="log.jsonl"):
    texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
    Path(name).write_text("\n".join(texts) + "\n", "utf-8")
    return name


def read_log(data, name="log.jsonl", encoding="utf-8"):
    """Return the calls and the problems in a file with this content."""
    data = data.encode() if isinstance(data, str) else data
    return list(Log([LogSource(name, lambda: read_values(io.BytesIO(data), name, encoding))]))


def places(value):
    """Each holder and key in a JSON value, for tests that damage one."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])
