"""`almanac run`: run the bundled Snakemake workflow in the current folder."""

import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from token_almanac.bundle import ROOT
from token_almanac.config.catalogue import read_settings
from token_almanac.core import outputs
from token_almanac.core.startup import ignore_write_errors
from token_almanac.core.study_names import ALL_STUDIES
from token_almanac.download import cache


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "almanac run [--cores N] [--configfile FILE] [STUDY or TABLE]... [Snakemake options]"
    )
    parser.add_argument(
        "--configfile",
        "--configfiles",
        nargs="+",
        default=[],
        metavar="FILE",
        help="your config, which is merged over the defaults",
    )
    parser.add_argument("--slurm", action="store_true", help="submit the jobs to a SLURM cluster")


def run(args: Namespace, arguments: Sequence[str]) -> int:
    """Run Snakemake with `arguments`, of which `args` holds the few that we parse ourselves."""
    options = [argument for argument in arguments if argument != "--slurm"]
    targets = []
    for path in args.configfile:
        if _is_target(path):  # Snakemake would take it for one more config file
            targets.append(path)
            options.remove(path)
        else:
            read_settings(Path(path))  # Snakemake would answer a broken file with a traceback
    command = ["snakemake", *targets, "--snakefile", str(ROOT / "Snakefile")]
    if args.slurm:
        command += ["--profile", str(ROOT / "profiles" / "slurm")]
    outputs.check_outside_runs(Path(".snakemake"))
    _ensure_snakemake_cache()
    ignore_write_errors(sys.stdout)
    sys.argv = [*command, *options]
    from snakemake.cli import main  # in this process, so that we handle a Ctrl-C while it loads

    main()  # exits with its own status
    return 0


def _is_target(argument: str) -> bool:
    if argument.endswith("yaml"):
        return False
    is_rule = argument in (*ALL_STUDIES, "publish", "fetch")
    return is_rule or argument.startswith(("results/", "data/prepared/"))


def _ensure_snakemake_cache() -> None:
    """Move Snakemake's own cache into the project if the home folder can't be written.

    Snakemake can't start without that cache, and ALMANAC_CACHE doesn't move it.
    """
    folder = platformdirs.user_cache_path("snakemake")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        os.environ["ALMANAC_CACHE"] = str(cache.root())  # ours stays where it is
        fallback = Path(".snakemake/cache").absolute()
        fallback.mkdir(parents=True, exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = str(fallback)
