"""Call the function that the rule's params name, with the settings that they give."""

import sys
from pathlib import Path


def main() -> int:
    rule = globals()["snakemake"]
    sys.path.insert(0, str(Path(rule.scriptdir).resolve().parent))  # as in the Snakefile
    from token_almanac.core import startup

    startup.tune()
    from token_almanac.pipeline.runner import run

    return run(rule.params, rule.input, rule.output, rule.log[0])


sys.exit(main())
