"""Read the bodies of Anthropic's Messages API and of Amazon Bedrock's Converse API.

Converse has the same structure under other keys, so it is rewritten and then read as Messages.
"""

from dataclasses import replace
from typing import Any

from token_almanac.billing.apis.conversation import (
    Choice,
    Conversation,
    Message,
    Role,
    Tool,
    compact,
)
from token_almanac.billing.apis.draft import EDITED, ENCRYPTED, HELD, Draft, Node
from token_almanac.core.parsers.json_text import loads

_ROLES: dict[str, Role] = {"system": "system", "user": "user", "assistant": "assistant"}
_MESSAGE_FIELDS = {"role", "content", "id", "type", "model", "stop_reason", "usage", "clear_at"}
_CHOICES: dict[str, Choice] = {"any": "any", "tool": "named", "none": "none"}
_KNOWN_FIELDS = {
    *("model", "messages", "system", "tools", "tool_choice", "thinking", "output_config"),
    *("output_format", "mcp_servers", "container", "context_management", "cache_control"),
    *("metadata", "service_tier", "stop_sequences", "inference_geo", "speed", "betas"),
    *("anthropic_version", "anthropic_beta", "extra_headers", "extra_query"),
    *("billing_policy", "diagnostics", "fallbacks", "user_profile_id", "workspace_id"),
}
_CONVERSE_SETTINGS = {
    *("modelId", "inferenceConfig", "guardrailConfig", "performanceConfig", "serviceTier"),
    *("requestMetadata", "additionalModelResponseFieldPaths"),
}
_CONVERSE_REWRITTEN = {
    "system",
    "messages",
    "toolConfig",
    "outputConfig",
    "additionalModelRequestFields",
}
_CONVERSE_BLOCKS = (
    "text",
    "toolUse",
    "toolResult",
    "image",
    "document",
    "reasoningContent",
    "guardContent",
)
Fields = dict[str, Any]


def _is_summary(block: Node) -> bool:
    """Tell whether a block is a compaction that succeeded. A failed one has no content."""
    return block.text("type") == "compaction" and block.has("content")


def _history(body: Node) -> list[Node]:
    """Return the messages that the model sees: from the last compaction, less cleared ones."""
    shown: list[Node] = []
    answered = False  # whether a user's message follows
    for message in reversed(list(body.each("messages"))):
        if answered and message.text("clear_at") == "next_user_message":
            continue
        answered = answered or message.text("role") == "user"
        blocks = list(message.each("content"))
        if places := [place for place, block in enumerate(blocks) if _is_summary(block)]:
            kept = [block.data for block in blocks[places[-1] :]]
            shown.append(Node(message.data | {"content": kept}, message.path))
            break
        shown.append(message)
    return shown[::-1]


def _message(draft: Draft, message: Node) -> None:
    role = message.role(_ROLES)
    draft.skip_unknown(message, _MESSAGE_FIELDS)
    texts, calls, results = [], [], 0
    for block in message.each("content"):
        match kind := block.needed("type"):
            case "text":
                texts.append(block.block_text())
            case "compaction":
                texts += [block.text("content")] if _is_summary(block) else []
            case "tool_use":
                calls.append(draft.call(block, "input", block.text("id")))
            case "tool_result":
                draft.result(draft.texts(block, "content"), block.text("tool_use_id"))
                results += 1
            case "thinking" | "redacted_thinking":
                draft.skip(ENCRYPTED)  # the text is a summary; what is billed is in the signature
            case _:
                draft.other_block(block, kind)
    draft.end_turn(role, texts, calls, results)


def read(body: Node) -> Conversation:
    draft = Draft("anthropic")
    if any(system := draft.texts(body, "system")):
        draft.add(Message("system", system))
    for message in _history(body):
        _message(draft, message)
    for tool in body.each("tools"):
        if (kind := tool.text("type") or "custom") != "custom":
            draft.skip(f"server tool: {kind:.40}")
        elif tool.data.get("defer_loading"):
            draft.skip("deferred tool")
        else:
            draft.tool(tool, "input_schema")
    config = body.child("output_config")
    spec = config.child("format") if config.has("format") else body.child("output_format")
    if spec.has("schema"):
        draft.output = Tool("", "", spec.get("schema", dict))
    if body.data.get("mcp_servers"):
        draft.skip("server tool: mcp")
    if body.has("container"):
        draft.skip(HELD)
    if body.child("context_management").data.get("edits"):
        draft.ceiling.append(EDITED)
    choice = body.child("tool_choice")
    draft.choice = _CHOICES.get(choice.text("type"), "auto")
    thinking = body.child("thinking").text("type") == "enabled"
    draft.skip_unknown(body, _KNOWN_FIELDS)
    return replace(
        draft.done(),
        parallel=not choice.data.get("disable_parallel_tool_use"),
        thinking=thinking,
        task_budget=config.has("task_budget"),
    )


def is_converse(body: Node) -> bool:
    """Recognize Converse by its blocks, which have no `type` but one key that names it."""
    if any(map(body.has, ("inferenceConfig", "toolConfig", "additionalModelRequestFields"))):
        return True
    blocks = [
        block
        for message in body.each("messages")
        if isinstance(message.data.get("content"), list)
        for block in message.each("content")
    ]
    untyped = not any(block.has("type") for block in blocks)
    return untyped and any(block.has(key) for block in blocks for key in _CONVERSE_BLOCKS)


def _converse_block(block: Node) -> Fields:
    """Rewrite a block of Converse as one of Anthropic's."""
    match kind := next(filter(block.has, block.data), "text"):
        case "text" | "type":
            return {"type": "text", "text": block.block_text()}
        case "json":
            return {"type": "text", "text": compact(block.data[kind])}
        case "guardContent":
            inner = block.child(kind)
            return _converse_block(inner.child("text") if inner.has("text") else inner)
        case "image":
            data = block.child(kind).child("source").data.get("bytes")
            return {"type": "image", "source": {"data": data}}
        case "toolUse":
            use = block.child(kind)
            call = {"name": use.needed("name"), "input": use.data.get("input")}
            return {"type": "tool_use", "id": use.text("toolUseId"), **call}
        case "toolResult":
            result = block.child(kind)
            content = _converse_blocks(result, "content")
            return {
                "type": "tool_result",
                "tool_use_id": result.text("toolUseId"),
                "content": content,
            }
        case "reasoningContent":
            return {"type": "thinking"}
        case _:
            return {"type": kind}


def _converse_blocks(node: Node, key: str) -> list[Fields]:
    return [_converse_block(block) for block in node.each(key) if not block.has("cachePoint")]


def _converse_tool(tool: Node) -> Fields:
    if not tool.has("toolSpec"):
        return {"type": tool.child("systemTool").text("name") or "unknown"}
    spec = tool.child("toolSpec")
    schema = spec.child("inputSchema").get("json", dict)
    return spec.data | {"name": spec.needed("name"), "inputSchema": schema}


def _converse_output(config: Node) -> Fields:
    spec = config.child("textFormat").child("structure").child("jsonSchema")
    if not spec.has("schema"):
        return {}
    return {"output_format": {"schema": loads(spec.text("schema"), f"`{spec.at('schema')}`")}}


def read_converse(body: Node) -> Conversation:
    config = body.child("toolConfig")
    own = dict(body.get("additionalModelRequestFields", dict))  # as the model's maker spells them
    own["thinking"] = own.pop("reasoning_config", None) or own.get("thinking")
    rewritten = {
        "system": _converse_blocks(body, "system"),
        "messages": [
            message.data | {"content": _converse_blocks(message, "content")}
            for message in body.each("messages")
        ],
        "tools": [
            _converse_tool(tool) for tool in config.each("tools") if not tool.has("cachePoint")
        ],
        "tool_choice": {"type": next(iter(config.get("toolChoice", dict)), "auto")},
    }
    rest = {
        k: v
        for k, v in (own | body.data).items()
        if k not in _CONVERSE_SETTINGS | _CONVERSE_REWRITTEN
    }
    found = read(Node(rest | rewritten | _converse_output(body.child("outputConfig")), body.path))
    return replace(found, shape="converse")
