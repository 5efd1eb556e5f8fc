"""Hand one Snakemake job to the package."""

import sys
from pathlib import Path


def main() -> int:
    rule = globals()["snakemake"]
    sys.path.insert(0, str(Path(rule.scriptdir).resolve().parent))  # as in the Snakefile
    from token_almanac import startup

    startup.tune()
    from token_almanac.pipeline.order import Order
    from token_almanac.pipeline.runner import run

    return run(Order(*rule.params.job), rule.input, rule.output, rule.log[0])


sys.exit(main())
