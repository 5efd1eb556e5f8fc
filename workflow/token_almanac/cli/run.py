"""almanac run"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from token_almanac.bundle import ROOT
from token_almanac.config.load import read_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "almanac run [--cores N] [--configfile FILE] [any other Snakemake option]"
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--slurm", action="store_true", help="use the SLURM profile")


def run(args: Namespace, arguments: Sequence[str]) -> NoReturn:
    for path in args.configfile:
        read_settings(Path(path))  # Snakemake would answer a broken file with a traceback
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    if args.slurm:
        command += ["--profile", str(ROOT / "profiles" / "slurm")]
    os.execv(sys.executable, [*command, *(word for word in arguments if word != "--slurm")])
