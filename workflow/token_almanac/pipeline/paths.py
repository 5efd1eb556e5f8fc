"""The paths of the workflow's files, relative to the working directory or to a module's prefix."""

SCRATCH_FOLDERS = ("data/prepared", "results")
COUNTS = "results/counts"
RECEIPTS = "results/receipts"
PUBLISHED = "results/published.txt"  # holds the path of the run's page
REPORTS_STATE = "results/reports.json"  # how publishing left the reports folder
FAILURE = "results/logs/failure.txt"  # the message of the job that failed
DAMAGE_FOUND = "results/logs/.damage-found"  # exists after a job failed on a damaged input


def fetched(label: str) -> str:
    """Return the marker file that says that a remote entry is in the cache."""
    return f"data/prepared/fetched/{label}.txt"


def texts(label: str) -> str:
    return f"data/prepared/texts/{label}-set"


def counts(tokenizer: str, batch: str) -> str:
    return f"{COUNTS}/{tokenizer}/{batch}"


def table(name: str) -> str:
    return f"results/tables/{name}.csv"
