"""almanac run"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from token_almanac.bundle import ROOT
from token_almanac.config.load import read_settings
from token_almanac.core.study_names import FOLDERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "almanac run [--cores N] [--configfile FILE] [STUDY or TABLE]... [Snakemake options]"
    )
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--slurm", action="store_true", help="use the SLURM profile")


def _is_target(word: str) -> bool:
    return word in (*FOLDERS, "publish", "fetch") or word.startswith(("results/", "data/prepared/"))


def run(args: Namespace, arguments: Sequence[str]) -> int:
    words = [word for word in arguments if word != "--slurm"]
    targets = [word for word in args.configfile if _is_target(word) and word[-4:] != "yaml"]
    for path in args.configfile:
        if path in targets:  # Snakemake would take it for one more config file
            words.remove(path)
        else:
            read_settings(Path(path))  # Snakemake would answer a broken file with a traceback
    command = ["snakemake", *targets, "--snakefile", str(ROOT / "Snakefile")]
    if args.slurm:
        command += ["--profile", str(ROOT / "profiles" / "slurm")]
    sys.argv = [*command, *words]
    from snakemake.cli import main  # in this process, so that Ctrl-C while it loads is ours

    main()  # which exits with its own status
    return 0
