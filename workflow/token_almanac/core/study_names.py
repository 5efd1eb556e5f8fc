"""The names of the studies. Each has a rule file of that name in workflow/rules/.

The config and the page need the names without the studies' code, so they are kept down here. Two
lists in higher layers must have the same names: studies/registry.py (what each study needs) and
runs/tables/schema.py (its tables). A test compares the three.
"""

# Those that `studies:` may list.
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
ON_REQUEST = ("reading",)  # off unless `studies:` lists it
# Those that `studies:` doesn't list. Each runs with another study, or with every run (None).
COMPANIONS = {"prices": "languages", "overview": None}
ALL_STUDIES = (*STUDIES, *COMPANIONS)
