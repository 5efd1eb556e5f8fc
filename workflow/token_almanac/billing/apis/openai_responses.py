"""Read the body of OpenAI's Responses API."""

from dataclasses import replace

from token_almanac.billing.apis.conversation import Conversation, Message
from token_almanac.billing.apis.draft import EDITED, ENCRYPTED, HELD, Draft, Node
from token_almanac.billing.apis.openai_chat import ROLES, SETTINGS, read_choice, read_output

_HELD = ("previous_response_id", "conversation", "prompt")
_MESSAGE_FIELDS = {"role", "content", "id", "type", "status", "phase"}
_KNOWN_FIELDS = SETTINGS | {
    *("input", "instructions", "tools", "tool_choice", "text", "reasoning", "include"),
    *("truncation", "context_management", *_HELD),
}


def _tools(draft: Draft, holder: Node) -> None:
    for tool in holder.each("tools"):
        kind = tool.text("type") or "function"
        if tool.data.get("defer_loading"):
            draft.skip("deferred tool")
        elif kind == "function":
            draft.tool(tool, "parameters")
        elif kind == "namespace":
            _tools(draft, tool)
            if tool.text("description"):
                draft.skip("a namespace's description")
        else:
            draft.skip("custom tool" if kind == "custom" else f"server tool: {kind:.40}")


def _call(draft: Draft, item: Node, key: str) -> None:
    call = draft.call(item, key, item.text("call_id"))
    # Each call is an item of its own here. The other APIs put a turn's calls in its message.
    if draft.messages and (last := draft.messages[-1]).role == "assistant":
        draft.messages[-1] = replace(last, calls=(*last.calls, call))
    else:
        draft.messages.append(Message("assistant", calls=(call,)))


def _item(draft: Draft, item: Node) -> None:
    match kind := item.text("type") or "message":
        case "text":
            draft.messages.append(Message("user", (item.text("text"),)))
        case "message":
            draft.skip_unknown(item, _MESSAGE_FIELDS)
            draft.add(Message(item.role(ROLES), draft.texts(item, "content")))
        case "function_call":
            _call(draft, item, "arguments")
        case "custom_tool_call":
            _call(draft, item, "input")
        case "function_call_output" | "custom_tool_call_output":
            draft.result(draft.texts(item, "output"), item.text("call_id"))
        case "additional_tools":
            _tools(draft, item)
        case "reasoning" | "compaction":
            draft.skip(ENCRYPTED)
        case "item_reference":
            draft.skip(HELD)
        case _:
            draft.skip(f"{kind:.40} item")


def read(body: Node) -> Conversation:
    draft = Draft("openai-responses")
    if instructions := body.text("instructions"):
        draft.messages.append(Message("system", (instructions,)))
    _tools(draft, body)
    for item in body.each("input"):
        _item(draft, item)
    compacted = any(item.text("type") == "compaction" for item in body.each("input"))
    if compacted or body.data.get("context_management"):
        draft.ceiling.append(EDITED)
    if any(map(body.has, _HELD)):
        draft.skip(HELD)
    if body.child("reasoning").text("mode") == "pro":
        draft.skip("the provider's own work in pro mode")
    read_choice(draft, body.data.get("tool_choice"))
    read_output(draft, body.child("text").child("format"))
    draft.skip_unknown(body, _KNOWN_FIELDS)
    added = sum(item.text("type") == "additional_tools" for item in body.each("input"))
    return replace(
        draft.done(),
        parallel=body.data.get("parallel_tool_calls") is not False,
        tools_added=added,
        effort=body.child("reasoning").text("effort"),
    )
