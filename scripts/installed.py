"""Check that a wheel, a git install and another workflow's `module` give the clone's digest.

They run the small config. With --default, the wheel also runs the default one. With --conda,
`--sdm conda` is checked instead, which needs `conda` on the PATH.
"""

import argparse
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from support import project
from support.project import CLONE
from token_almanac import open_run

OUTER_SNAKEFILE = """
from token_almanac.bundle import ROOT

module almanac:
    snakefile: str(ROOT / "workflow" / "Snakefile")
    config: config["almanac"]
    prefix: "inner"

use rule * from almanac as almanac_*
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def environment(folder, target):
    """Create an environment with only the package and its dependencies. Return its bin/."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    # A newer price list is allowed, and would rightly give another digest.
    prices = f"genai-prices=={version('genai-prices')}"
    pip("--python", folder / "bin/python", "install", "--no-compile", target, prices)
    return folder / "bin"


def digest_of(arguments, folder):
    return project.digest(project.call([*map(str, arguments), "--cores", "4"], folder), folder)


def check(work, default, conda):
    """Yield the name of each way to run, the digest that it gives, and the expected digest."""

    def small(name, *arguments):
        return digest_of([*arguments, "--configfile", "config.yaml"], project.lay_out(work / name))

    expected = small("clone", sys.executable, "-m", "snakemake", "-s", CLONE / "Snakefile")
    if conda:
        arguments = ("-m", "snakemake", "-s", CLONE / "Snakefile", "--sdm", "conda")
        yield "--sdm conda", small("conda", sys.executable, *arguments), expected
        assert list(work.glob("conda/.snakemake/conda/*/bin/python3.12"))
        return
    pip("wheel", "--no-deps", "--wheel-dir", work, CLONE)
    from_wheel = environment(work / "wheel-env", next(work.glob("*.whl")))
    from_git = environment(work / "git-env", f"git+{CLONE.as_uri()}")
    yield "wheel", small("wheel", from_wheel / "almanac", "run"), expected
    yield "git", small("git", from_git / "almanac", "run"), expected

    outer = project.lay_out(work / "module")
    (outer / "Snakefile").write_text(OUTER_SNAKEFILE)
    nested = (outer / "config.yaml").read_text().replace("\n", "\n  ")
    (outer / "outer.yaml").write_text(f"almanac:\n  {nested}")
    arguments = [from_wheel / "snakemake", "almanac_publish", "--configfile", "outer.yaml"]
    yield "module with a prefix", digest_of(arguments, outer), expected
    assert (outer / "inner/results/tables/formats.csv").exists()
    assert not (outer / "results").exists()

    if default:
        (work / "empty").mkdir()
        found = digest_of([from_wheel / "almanac", "run"], work / "empty")
        yield "wheel, default config", found, open_run("latest", CLONE / "reports").digest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--default", action="store_true")
    parser.add_argument("--conda", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for name, found, expected in check(Path(work), args.default, args.conda):
            print(f"{name}: {found}", flush=True)
            if found != expected:
                sys.exit(f"but the clone gives {expected}")


if __name__ == "__main__":
    main()
