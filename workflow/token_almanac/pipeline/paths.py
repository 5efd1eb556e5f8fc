"""The paths of the workflow's files, relative to the working directory or to a module's prefix."""

SCRATCH_FOLDERS = ("data/prepared", "results")
COUNTS = "results/counts"
TOKENIZERS = "results/tokenizers"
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


def toy_tokenizer(name: str) -> str:
    """Return the folder of a tokenizer that the run trains on a mix."""
    return f"{TOKENIZERS}/{name}"


def trained(mix: str, file: str) -> str:
    return f"results/trained/{mix}/{file}"


def trained_on(mix: str) -> str:
    """Return the file that lists, for each text set, the lines that are in a mix."""
    return trained(mix, "trained_on.json")


def table(name: str) -> str:
    return f"results/tables/{name}.csv"
