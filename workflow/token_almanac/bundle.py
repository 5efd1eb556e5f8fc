"""The version, and where the workflow, the default config and the bundled data are."""

from pathlib import Path

VERSION = "1.2.0"
PACKAGE = Path(__file__).resolve().parent
# A wheel carries the clone's top-level files in `bundled`.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
