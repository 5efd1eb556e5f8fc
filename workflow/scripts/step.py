"""Hand one Snakemake job to the package."""

import sys
from pathlib import Path


def main() -> int:
    job = globals()["snakemake"]
    sys.path.insert(0, str(Path(job.scriptdir).parent))  # the clone's package, as in the Snakefile
    from token_almanac.pipeline.workflow import run_job

    return run_job(job.params.order, job.output[0] if job.output else None, job.log[0])


sys.exit(main())
