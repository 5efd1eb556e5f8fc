"""The versions of the libraries behind a run."""

from contextlib import suppress
from importlib import metadata

# Those that can shape a table, so that another version runs every job again.
SHAPING = (
    *("fonttools", "genai-prices", "gigatoken", "iso639-lang", "babel", "pyyaml", "regex"),
    *("sentencepiece", "simplejson", "tiktoken", "tokenizers", "tomlkit", "toon-format"),
    "unicodedata2",
    *("langcodes", "language-data", "lxml", "openpyxl"),
)
RECORDED = (*SHAPING, "datasets", "numpy", "pyarrow", "snakemake")


def versions(libraries: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for name in libraries:
        with suppress(metadata.PackageNotFoundError):  # an accelerator may be absent
            found[name] = metadata.version(name)
    return found
