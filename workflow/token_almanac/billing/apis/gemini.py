"""Read the body of Gemini's generateContent, as its REST API and its SDKs write it."""

import re

from token_almanac.billing.apis.conversation import (
    Choice,
    Conversation,
    Message,
    Role,
    Tool,
    compact,
)
from token_almanac.billing.apis.draft import ENCRYPTED, HELD, Draft, Node, media

_ROLES: dict[str, Role] = {
    "": "user",
    "user": "user",
    "model": "assistant",
    "system": "system",
    "function": "user",
    "tool": "user",
}
_KNOWN_FIELDS = {
    *("model", "contents", "system_instruction", "tools", "tool_config", "generation_config"),
    *("config", "cached_content", "safety_settings", "labels", "service_tier"),
    *("response_schema", "response_json_schema", "response_mime_type", "response_modalities"),
    *("stop_sequences", "thinking_config", "speech_config", "image_config", "media_resolution"),
    *("http_options", "automatic_function_calling", "routing_config", "model_selection_config"),
    "model_armor_config",
}
_CHOICES: dict[str, Choice] = {"ANY": "any", "NONE": "none"}
_ABOUT_A_PART = {"type", "thought", "thought_signature", "video_metadata", "media_resolution"}


def _snake(node: Node) -> Node:
    """Put the keys in snake_case. The API also takes them in camelCase."""
    pairs = ((key, value) for key, value in node.data.items() if value is not None)
    return Node({re.sub("(?<=[a-z])(?=[A-Z])", "_", k).lower(): v for k, v in pairs}, node.path)


def _media(draft: Draft, part: Node, resolution: str) -> None:
    data = _snake(part.child("inline_data" if part.has("inline_data") else "file_data"))
    kind = media(data.text("mime_type").partition("/")[0] + " file")
    if kind != "image":
        draft.skip(kind)
        return
    own = part.data.get("media_resolution")
    level = own.get("level") if isinstance(own, dict) else own
    draft.image(data.data.get("data"), str(level or resolution).removeprefix("MEDIA_RESOLUTION_"))


def _result(draft: Draft, response: Node, resolution: str) -> None:
    for part in response.each("parts"):
        _media(draft, _snake(part), resolution)
    text = compact(response.data.get("response") or {})
    name, call_id = response.text("name"), response.text("id")
    draft.add(Message("tool", (text,), (), name, call_id, structured=True))


def _content(draft: Draft, content: Node, role: Role, resolution: str) -> None:
    texts, calls, results = [], [], 0
    # The SDKs also take a bare part in place of a turn.
    parts = list(map(_snake, content.each("parts") if "parts" in content.data else [content]))
    if any(part.has("thought_signature") for part in parts):
        # Google reads the signature, the summary or neither, by host and by turn.
        draft.skip(ENCRYPTED)
        parts = [part for part in parts if not part.data.get("thought")]
    for part in parts:
        if part.has("text"):
            texts.append(part.text("text"))
        elif part.has("function_call"):
            call = part.child("function_call")
            calls.append(draft.call(call, "args", call.text("id")))
        elif part.has("function_response"):
            _result(draft, part.child("function_response"), resolution)
            results += 1
        elif part.has("inline_data") or part.has("file_data"):
            _media(draft, part, resolution)
        else:
            draft.skip_unknown(part, _ABOUT_A_PART | {"role"})
    draft.end_turn(role, texts, calls, results)


def _tools(draft: Draft, group: Node) -> None:
    for declaration in map(_snake, group.each("function_declarations")):
        draft.tool(declaration, "parameters")
    for key in group.data:
        if key != "function_declarations":
            draft.skip(f"server tool: {key:.40}")


def read(body: Node) -> Conversation:
    draft = Draft("gemini")
    body = _snake(body)
    # The SDKs keep in `config` what the REST API has at the top and in `generationConfig`.
    for key in ("config", "generation_config"):
        body = Node(_snake(body.child(key)).data | body.data)
    draft.skip_unknown(body, _KNOWN_FIELDS)
    resolution = body.text("media_resolution")
    for content in body.each("system_instruction"):
        _content(draft, content, "system", resolution)
    if parts := draft.messages:  # each was read as a turn, and they are one
        texts = tuple(text for part in parts for text in part.texts)
        images = tuple(image for part in parts for image in part.images)
        draft.messages = [Message("system", texts, images=images)]
    for content in body.each("contents"):
        _content(draft, content, content.role(_ROLES), resolution)
    for group in body.each("tools"):
        _tools(draft, _snake(group))
    for key in ("response_schema", "response_json_schema"):
        if body.has(key):
            draft.output = Tool("", "", body.get(key, dict), native=key == "response_schema")
    mode = _snake(body.child("tool_config")).child("function_calling_config").text("mode")
    draft.choice = _CHOICES.get(mode, "auto")
    if body.has("cached_content"):
        draft.skip(HELD)
    return draft.done()
