"""The size of an image that a request holds inline. An address is never fetched."""

import base64
import io
import warnings

from token_almanac.billing.apis.conversation import Image

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")  # what the providers take


def inline_image(data: object, detail: str = "") -> Image | None:
    """From base64, bare or in a `data:` URL. None for an address, or bytes that a log cut short."""
    if not isinstance(data, str):
        return None
    encoded = data.partition(",")[2] if data.startswith("data:") else data
    if not encoded or ":" in encoded[:20]:
        return None
    import PIL.Image

    try:
        # Google's SDKs write the URL-safe alphabet, and some programs leave the padding out.
        content = base64.urlsafe_b64decode(encoded + "==")
        # Only the header is read, so Pillow's warning about many pixels doesn't apply.
        with warnings.catch_warnings(action="ignore"):
            width, height = PIL.Image.open(io.BytesIO(content), formats=_FORMATS).size
    except (ValueError, OSError, PIL.Image.DecompressionBombError):
        return None
    return Image(width, height, detail.lower(), hash(content))
