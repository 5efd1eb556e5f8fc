"""Read the body of OpenAI's Chat Completions, which Mistral and most open servers also take."""

from dataclasses import replace

from token_almanac.billing.apis.conversation import Call, Conversation, Message, Role, Tool
from token_almanac.billing.apis.draft import REASONING, Draft, Node

ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
    "tool": "tool",
    "function": "tool",
}
# Fields of both OpenAI APIs that add nothing to the prompt.
SETTINGS = {
    *("model", "metadata", "moderation", "prompt_cache_key", "prompt_cache_options"),
    *("prompt_cache_retention", "safety_identifier", "service_tier", "stream_options", "user"),
    *("extra_headers", "extra_query"),
}
_KNOWN_FIELDS = SETTINGS | {
    *("messages", "tools", "tool_choice", "functions", "function_call", "response_format"),
    *("web_search_options", "audio", "logit_bias", "modalities", "prediction", "reasoning"),
    *("reasoning_effort", "stop", "verbosity", "chat_template_kwargs"),
}
_MESSAGE_FIELDS = {
    *("role", "content", "name", "tool_calls", "tool_call_id", "function_call", "refusal"),
    *("audio", "reasoning", "reasoning_content", "annotations", "cache_control", "id"),
}


def read_choice(draft: Draft, choice: object) -> None:
    if isinstance(choice, dict) and choice.get("type") != "allowed_tools":
        draft.choice = "named"
    elif choice == "none":
        draft.choice = "none"
    elif choice in ("required", "any"):
        draft.choice = "any"


def read_output(draft: Draft, spec: Node) -> None:
    draft.json_mode = spec.text("type") == "json_object"
    spec = spec.child("json_schema") if spec.has("json_schema") else spec
    if spec.has("schema"):
        name, about = spec.text("name"), spec.text("description")
        draft.output = Tool(
            name, about, spec.get("schema", dict), strict=spec.data.get("strict") is True
        )


def _call(draft: Draft, call: Node) -> Call:
    kind, key = ("custom", "input") if call.has("custom") else ("function", "arguments")
    return draft.call(call.child(kind), key, call.text("id"))


def _message(draft: Draft, message: Node) -> None:
    role, texts = message.role(ROLES), draft.texts(message, "content")
    draft.skip_unknown(message, _MESSAGE_FIELDS)
    if role == "tool":
        draft.result(texts, message.text("tool_call_id"), message.text("name"))
        return
    calls = [_call(draft, call) for call in message.each("tool_calls")]
    if message.has("function_call"):
        calls.append(draft.call(message.child("function_call"), "arguments", ""))
    if refusal := message.text("refusal"):
        texts += (refusal,)
    if message.has("audio"):
        draft.skip("audio")
    if message.data.get("reasoning_content") or message.data.get("reasoning"):
        draft.skip(REASONING)
    draft.add(Message(role, texts, tuple(calls), message.text("name")))


def read(body: Node) -> Conversation:
    draft = Draft("openai-chat")
    for message in body.each("messages"):
        _message(draft, message)
    for tool in body.each("tools"):
        if (kind := tool.text("type") or "function") == "function":
            draft.tool(tool.child("function"), "parameters", tool.data)
            draft.skip_unknown(tool, ("type", "function", "cache_control"))
        else:
            draft.skip("custom tool" if kind == "custom" else f"server tool: {kind:.40}")
    for function in body.each("functions"):
        draft.tool(function, "parameters")
    if body.has("web_search_options"):
        draft.skip("server tool: web_search")
    read_choice(draft, body.data.get("tool_choice") or body.data.get("function_call"))
    read_output(draft, body.child("response_format"))
    draft.skip_unknown(body, _KNOWN_FIELDS)
    options = body.get("chat_template_kwargs", dict)
    return replace(
        draft.done(),
        parallel=body.data.get("parallel_tool_calls") is not False,
        effort=body.text("reasoning_effort"),
        template_options=options,
    )
