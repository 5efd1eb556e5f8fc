"""Amazon Bedrock's Converse API, which is Anthropic's Messages under other keys."""

from dataclasses import replace
from typing import Any

from token_almanac.billing.apis import anthropic
from token_almanac.billing.apis.conversation import Conversation, compact
from token_almanac.billing.apis.draft import Node
from token_almanac.core.parsers.json_text import loads

_SETTINGS = {
    *("modelId", "inferenceConfig", "guardrailConfig", "performanceConfig", "serviceTier"),
    *("requestMetadata", "additionalModelResponseFieldPaths"),
}
_REWRITTEN = {"system", "messages", "toolConfig", "outputConfig", "additionalModelRequestFields"}
_BLOCKS = ("text", "toolUse", "toolResult", "image", "document", "reasoningContent", "guardContent")
Fields = dict[str, Any]


def is_converse(body: Node) -> bool:
    """Its blocks have no `type`: each has one key, which names its kind."""
    if any(map(body.has, ("inferenceConfig", "toolConfig", "additionalModelRequestFields"))):
        return True
    blocks = [
        block
        for message in body.each("messages")
        if isinstance(message.data.get("content"), list)
        for block in message.each("content")
    ]
    untyped = not any(block.has("type") for block in blocks)
    return untyped and any(block.has(key) for block in blocks for key in _BLOCKS)


def _block(block: Node) -> Fields:
    match kind := next(filter(block.has, block.data), "text"):
        case "text" | "type":
            return {"type": "text", "text": block.block_text()}
        case "json":
            return {"type": "text", "text": compact(block.data[kind])}
        case "guardContent":
            inner = block.child(kind)
            return _block(inner.child("text") if inner.has("text") else inner)
        case "image":
            data = block.child(kind).child("source").data.get("bytes")
            return {"type": "image", "source": {"data": data}}
        case "toolUse":
            use = block.child(kind)
            call = {"name": use.needed("name"), "input": use.data.get("input")}
            return {"type": "tool_use", "id": use.text("toolUseId"), **call}
        case "toolResult":
            result = block.child(kind)
            content = _blocks(result, "content")
            return {
                "type": "tool_result",
                "tool_use_id": result.text("toolUseId"),
                "content": content,
            }
        case "reasoningContent":
            return {"type": "thinking"}
        case _:
            return {"type": kind}


def _blocks(node: Node, key: str) -> list[Fields]:
    return [_block(block) for block in node.each(key) if not block.has("cachePoint")]


def _tool(tool: Node) -> Fields:
    if not tool.has("toolSpec"):
        return {"type": tool.child("systemTool").text("name") or "unknown"}
    spec = tool.child("toolSpec")
    schema = spec.child("inputSchema").get("json", dict)
    return spec.data | {"name": spec.needed("name"), "inputSchema": schema}


def _output(config: Node) -> Fields:
    spec = config.child("textFormat").child("structure").child("jsonSchema")
    if not spec.has("schema"):
        return {}
    return {"output_format": {"schema": loads(spec.text("schema"), f"`{spec.at('schema')}`")}}


def read_converse(body: Node) -> Conversation:
    config = body.child("toolConfig")
    own = dict(body.get("additionalModelRequestFields", dict))  # as the model's maker spells them
    own["thinking"] = own.pop("reasoning_config", None) or own.get("thinking")
    rewritten = {
        "system": _blocks(body, "system"),
        "messages": [
            message.data | {"content": _blocks(message, "content")}
            for message in body.each("messages")
        ],
        "tools": [_tool(tool) for tool in config.each("tools") if not tool.has("cachePoint")],
        "tool_choice": {"type": next(iter(config.get("toolChoice", dict)), "auto")},
    }
    rest = {k: v for k, v in (own | body.data).items() if k not in _SETTINGS | _REWRITTEN}
    found = anthropic.read(Node(rest | rewritten | _output(body.child("outputConfig")), body.path))
    return replace(found, shape="converse")
