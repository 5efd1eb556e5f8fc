"""Where the workflow's files are, below the working directory or a module's prefix."""

COUNTS = "results/counts"
PUBLISHED = "results/published.txt"  # the path of the page
REPORTS_LEFT = "results/reports.json"  # how publishing left the reports' folder
FAILURE = "results/logs/failure.txt"


def fetched(label: str) -> str:
    return f"data/prepared/fetched/{label}.txt"


def texts(label: str) -> str:
    return f"data/prepared/texts/{label}-set"


def counts(tokenizer: str, batch: str) -> str:
    return f"{COUNTS}/{tokenizer}/{batch}"


def table(name: str) -> str:
    return f"results/tables/{name}.csv"
