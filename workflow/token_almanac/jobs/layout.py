"""Where the workflow's files are, below the working directory or a module's prefix."""

FETCHED = "data/prepared/fetched.txt"
PUBLISHED = "results/published.txt"  # the path of the page
FAILURE = "results/logs/failure.txt"


def texts(label: str) -> str:
    return f"data/prepared/texts/{label}-set"


def counts(tokenizer: str, batch: str) -> str:
    return f"results/counts/{tokenizer}/{batch}"


def table(name: str) -> str:
    return f"results/tables/{name}.csv"


def kept(job: str, what: str) -> str:
    """What outlives a job's outputs, which Snakemake deletes before it runs the job again."""
    return f"results/.jobs/{job}.{what}"
