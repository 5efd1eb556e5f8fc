"""The script of every rule: call the function that the rule's params name, with their settings."""

import sys
from pathlib import Path


def main() -> int:
    rule = globals()["snakemake"]
    # As in the Snakefile, prefer the package beside this script to any installed copy.
    sys.path.insert(0, str(Path(rule.scriptdir).resolve().parent))
    from token_almanac.core import startup

    startup.tune()
    startup.ignore_write_errors(sys.stdout)
    from token_almanac.pipeline.runner import run

    return run(rule.params, rule.input, rule.output, rule.log[0])


sys.exit(main())
