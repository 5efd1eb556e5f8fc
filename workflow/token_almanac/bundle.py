"""Where the workflow, the default config and the project's data are, in a clone or a wheel."""

from pathlib import Path

VERSION = "1.2.0"
PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
