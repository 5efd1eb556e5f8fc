"""The content of a request, in a form that is the same for every API."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from token_almanac.core.request_parts import Part

Schema: TypeAlias = dict[str, Any]  # a JSON Schema, as its author wrote it
Shape = Literal["openai-chat", "openai-responses", "anthropic", "converse", "gemini"]
Choice = Literal["auto", "any", "named", "none"]  # whether a tool must be called, or mustn't
Role = Literal["system", "user", "assistant", "tool"]
PART_OF: dict[Role, Part] = {
    "system": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool_results",
}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Schema
    as_sent: dict[str, Any] | None = None  # in a chat request, since a template shows every key
    strict: bool = False  # whether decoding enforces the schema
    native: bool = False  # given in Gemini's own notation, not as JSON Schema

    def as_function(self) -> dict[str, Any]:
        """Return the tool in OpenAI's chat format, which open models are shown as JSON."""
        shown = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": shown}


@dataclass(frozen=True)
class Call:
    """A call to a tool, in an earlier turn of the assistant."""

    name: str
    arguments: str  # JSON, unless the model wrote something else
    id: str = ""
    structured: bool = False  # sent as an object, so that the JSON text is ours

    def values(self) -> dict[str, Any]:
        """Return the arguments by name. Text that isn't a JSON object is one, named `input`."""
        try:
            value = json.loads(self.arguments or "{}")
        except (ValueError, RecursionError):
            value = None
        return value if isinstance(value, dict) else {"input": self.arguments}

    def as_chat(self, as_object: bool) -> dict[str, Any]:
        function = {"name": self.name, "arguments": self.values() if as_object else self.arguments}
        return {"id": self.id, "type": "function", "function": function}


@dataclass(frozen=True)
class Image:
    width: int
    height: int
    detail: str = ""  # as asked for, such as low or high
    identity: int = 0  # a hash of its bytes


@dataclass(frozen=True)
class Message:
    role: Role
    texts: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    name: str = ""  # of the speaker, or of the tool whose result this is
    call_id: str = ""  # of the call that a result answers
    structured: bool = False  # a result sent as an object, whose JSON text is ours
    images: tuple[Image, ...] = ()

    @property
    def text(self) -> str:
        return "\n".join(self.texts)

    @property
    def tool(self) -> str:
        """The tool whose result this is, if it is one."""
        return self.name if self.role == "tool" else ""

    def as_chat(self, as_objects: bool) -> dict[str, Any]:
        """Return it in OpenAI's chat format, with calls' arguments as objects or as JSON text."""
        calls = [call.as_chat(as_objects) for call in self.calls]
        extra = {"name": self.name, "tool_call_id": self.call_id, "tool_calls": calls}
        return {"role": self.role, "content": self.text} | {k: v for k, v in extra.items() if v}


@dataclass(frozen=True)
class Conversation:
    shape: Shape
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    output: Tool | None = None  # the schema that the reply must follow, with its name
    choice: Choice = "auto"
    parallel: bool = True  # whether a turn may call several tools
    json_mode: bool = False  # the reply must be JSON, of no schema
    thinking: bool = False  # asked for with a budget of tokens
    task_budget: bool = False  # which Claude is told of in its prompt
    tools_added: int = 0  # how often tools are added in mid-conversation
    effort: str = ""  # of reasoning, in a chat request
    template_options: dict[str, Any] = field(default_factory=dict)  # such as enable_thinking
    uncounted: tuple[str, ...] = ()  # what is billed too, but can't be counted from the request
    ceiling: tuple[str, ...] = ()  # why the provider may bill less than the request holds


def spaced(value: object) -> str:
    """Write JSON with Python's default spacing, but without ASCII escapes."""
    return json.dumps(value, ensure_ascii=False, default=float)


def compact(value: object) -> str:
    """Write JSON without spaces or ASCII escapes."""
    return json.dumps(value, ensure_ascii=False, default=float, separators=(",", ":"))
