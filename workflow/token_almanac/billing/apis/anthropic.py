"""Anthropic's Messages API."""

from dataclasses import replace

from token_almanac.billing.apis.conversation import Choice, Conversation, Message, Role, Tool
from token_almanac.billing.apis.draft import EDITED, ENCRYPTED, HELD, Draft, Node

_ROLES: dict[str, Role] = {"system": "system", "user": "user", "assistant": "assistant"}
_MESSAGE = {"role", "content", "id", "type", "model", "stop_reason", "usage", "clear_at"}
_CHOICES: dict[str, Choice] = {"any": "any", "tool": "named", "none": "none"}
_KNOWN = {
    *("model", "messages", "system", "tools", "tool_choice", "thinking", "output_config"),
    *("output_format", "mcp_servers", "container", "context_management", "cache_control"),
    *("metadata", "service_tier", "stop_sequences", "inference_geo", "speed", "betas"),
    *("anthropic_version", "anthropic_beta", "extra_headers", "extra_query"),
    *("billing_policy", "diagnostics", "fallbacks", "user_profile_id", "workspace_id"),
}


def _summarises(block: Node) -> bool:
    """A compaction that failed has no content, and changes nothing."""
    return block.text("type") == "compaction" and block.has("content")


def _history(body: Node) -> list[Node]:
    """The messages that the model is shown: from the last compaction on, less cleared reminders."""
    shown: list[Node] = []
    answered = False  # whether a user's message follows
    for message in reversed(list(body.each("messages"))):
        if answered and message.text("clear_at") == "next_user_message":
            continue
        answered = answered or message.text("role") == "user"
        blocks = list(message.each("content"))
        if places := [place for place, block in enumerate(blocks) if _summarises(block)]:
            kept = [block.data for block in blocks[places[-1] :]]
            shown.append(Node(message.data | {"content": kept}, message.path))
            break
        shown.append(message)
    return shown[::-1]


def _message(draft: Draft, message: Node) -> None:
    role = message.role(_ROLES)
    draft.skip_unknown(message, _MESSAGE)
    texts, calls, results = [], [], 0
    for block in message.each("content"):
        match kind := block.needed("type"):
            case "text":
                texts.append(block.block_text())
            case "compaction":
                texts += [block.text("content")] if _summarises(block) else []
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
    draft.skip_unknown(body, _KNOWN)
    return replace(
        draft.done(),
        parallel=not choice.data.get("disable_parallel_tool_use"),
        thinking=thinking,
        task_budget=config.has("task_budget"),
    )
