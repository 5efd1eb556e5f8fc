"""Tell whether anything in a folder of reports has been written or removed."""

from contextlib import suppress
from pathlib import Path

from token_almanac.core.files import sha256_json


def listing(reports: Path) -> str:
    """A digest of the names, sizes and times of the runs' files, the pages and the vocabularies."""
    files = {}
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):
        for path in reports.glob(pattern):
            with suppress(OSError):  # another run may be at work there
                if path.is_file():
                    files[str(path)] = path.stat().st_size, path.stat().st_ctime_ns
    return sha256_json(sorted(files.items()))
