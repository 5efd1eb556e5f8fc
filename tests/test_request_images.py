"""Inline images, against the makers' worked examples and recorded bills."""

import base64
import io

import PIL.Image
import pytest

from support import requests as r
from token_almanac import count_request
from token_almanac.billing.apis.conversation import Image
from token_almanac.billing.apis.draft import inline_image
from token_almanac.billing.prompts import images


def encoded(width, height, kind="PNG"):
    file = io.BytesIO()
    PIL.Image.new("L", (width, height)).save(file, kind)
    return base64.b64encode(file.getvalue()).decode()


def asking(url, **more):
    block = {"type": "image_url", "image_url": {"url": url, **more}}
    return {"messages": [r.said("user", [block, {"type": "text", "text": r.QUESTION}])]}


@pytest.mark.parametrize(
    ("model", "size", "billed"),
    [
        ("gpt-4o", (640, 480), 425),
        ("gpt-4o-mini", (640, 480), 14167),
        ("gpt-4-vision-preview", (2560, 1669), 1105),
        ("gpt-5", (640, 480), 350),
        ("gpt-5-mini", (640, 480), 361),
        ("gpt-5-nano", (640, 480), 451),
        ("o4-mini", (640, 480), 517),
        ("gpt-5.6-sol", (330, 291), 133),
        ("claude-haiku-4-5", (330, 291), 135),
        ("claude-3-opus", (1001, 1001), 1299),
        ("gemini-2.0-flash", (1024, 1024), 1290),
        ("gemini-2.5-flash", (640, 480), 258),
        ("gemini-3.5-flash", (330, 291), 1085),
        ("mistral-large-2512", (330, 291), 143),
    ],
)
def test_as_recorded_bills_have_it(model, size, billed):
    found = count_request(asking("data:image/png;base64," + encoded(*size)), model)
    assert (found.parts["images"], found.uncounted) == (billed, ())
    assert found.tokens == count_request(r.plain(), model).tokens + billed


def test_large_images_are_scaled_as_the_makers_examples_are():
    def claude(version, *size):
        return images.claude(version, Image(*size)).tokens

    assert [claude(4.5, 1920, 1080), claude(4.7, 1920, 1080)] == [1560, 2691]
    assert claude(4.7, 3840, 2160) == 4784
    assert images.openai("gpt-4.1-mini", Image(1800, 2400)).tokens == pytest.approx(
        1452 * 1.62, abs=1
    )
    assert images.openai("gpt-4o", Image(2048, 4096)).tokens == 1105
    assert images.openai("gpt-4o", Image(4096, 8192, "low")).tokens == 85


def test_every_shape_holds_the_same_image():
    data = encoded(330, 291, "JPEG")
    url = f"data:image/jpeg;base64,{data}"
    blocks = [
        {"type": "image_url", "image_url": url},
        {"type": "image", "source": {"type": "base64", "data": data}},
        {"image": {"format": "jpeg", "source": {"bytes": data}}},
        {"type": "tool_result", "content": [{"type": "image", "source": {"data": data}}]},
    ]
    bodies = [{"messages": [r.said("user", [block])]} for block in blocks] + [
        {"input": [r.said("user", [{"type": "input_image", "image_url": url}])]},
        {"contents": [{"parts": [{"inlineData": {"mimeType": "image/jpeg", "data": data}}]}]},
    ]
    assert {count_request(body, "claude-haiku-4-5").parts["images"] for body in bodies} == {135}


def test_geminis_resolution_is_the_parts_or_else_the_requests():
    part = {"inlineData": {"mimeType": "image/png", "data": encoded(64, 64)}}
    own = part | {"mediaResolution": {"level": "MEDIA_RESOLUTION_MEDIUM"}}
    config = {"mediaResolution": "MEDIA_RESOLUTION_LOW"}
    body = {"contents": [{"parts": [part, own]}], "generationConfig": config}
    assert count_request(body, "gemini-3.5-flash").parts["images"] == 16**2 + 23**2


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_base64_as_programs_write_it(kind):
    data = encoded(37, 21, kind)
    content = base64.b64decode(data)
    spellings = [data, data.rstrip("="), base64.encodebytes(content).decode()]
    spellings.append(base64.urlsafe_b64encode(content).decode())
    assert {(found.width, found.height) for found in map(inline_image, spellings)} == {(37, 21)}


def test_what_has_no_size_stays_a_lower_bound():
    cut = "data:image/png;base64," + encoded(9, 9)[:20]
    for url in (
        "https://example.invalid/a.png",
        cut,
        "data:image/png;base64,[redacted] é",
        "",
        None,
    ):
        found = count_request(asking(url), "gpt-4o")
        assert (found.parts["images"], found.uncounted) == (0, ("image",))
    whole = asking("data:image/png;base64," + encoded(9, 9))
    assert count_request(whole, "llama-4-scout").uncounted == ("image",)
