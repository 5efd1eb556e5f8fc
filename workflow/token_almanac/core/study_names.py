"""The studies. Each is a folder of token_almanac/studies, with a rule file of the same name."""

STUDIES = (
    "languages",
    "formats",
    "content",
    "vocabulary",
    "requests",
    "budgets",
    "extensions",
    "parity",
    "claims",
    "reading",
)
ON_REQUEST = ("reading",)  # off unless `studies:` names it
# Folders that `studies:` doesn't name, since they come with a study, or with every run.
COMPANIONS = {"prices": "languages", "overview": None}
FOLDERS = (*STUDIES, *COMPANIONS)
