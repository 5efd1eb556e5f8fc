"""Break the tables' arithmetic in a copy, one way at a time. The tests must fail each time."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.project import CLONE, copy_clone

# A file of the package, what it says, and what it says instead.
MUTATIONS = (
    ("core/metrics.py", "chars / 4", "chars / 5"),
    ("runs/tables/ranking.py", " and reference_valid is not False", ""),
    ("runs/tables/ranking.py", " and preserves_text is not False", ""),
    ("pipeline/text_set.py", "- (open_word and", "- (False and"),
    ("pipeline/count_results.py", "ratio(total.fragments,", "ratio(total.unknown,"),
    ("studies/statistics.py", "(units - 1) * (", "(units - 2) * ("),
    ("studies/languages/premiums.py", "new.tokens - old.tokens", "old.tokens - new.tokens"),
    ("studies/languages/premiums.py", "bases.get(baseline)", "cells.get(baseline)"),
    ("studies/languages/premiums.py", "interval[0] - 1", "interval[0]"),
    ("studies/languages/premiums.py", "units[0].cluster is None", "True"),
    ("studies/languages/summaries.py", "quantile(premiums, 0.9)", "quantile(premiums, 0.8)"),
    ("studies/languages/summaries.py", "p * people", "p"),
    ("studies/languages/summaries.py", "max(premiums,", "min(premiums,"),
    ("studies/languages/summaries.py", " and r.standard", ""),
    ("studies/languages/summaries.py", "max(a / b, b / a)", "a / b"),
    ("studies/languages/typical.py", "else row.standard", "else True"),
    ("studies/languages/typical.py", " if other is not row", ""),
    ("studies/languages/checks.py", "FAR * max(others)", "FAR * min(others)"),
    ("studies/formats/tables.py", "2 * sizes[", "sizes["),
    ("studies/formats/tables.py", "(largest.tokens - fixed)", "largest.tokens"),
    ("studies/formats/tables.py", "tied[-1]", "tied[0]"),
    ("studies/content/tables.py", " if not item.more", ""),
    ("studies/budgets/tables.py", "toy.merges - earlier.merges", "1"),
    ("studies/budgets/tables.py", "ratio(tokens, reference[0])", "ratio(reference[0], tokens)"),
    (
        "tokenization/safe_splits.py",
        'unicodedata.is_normalized("NFC", text[match.start() - 1])',
        "True",
    ),
    ("billing/caching.py", "tariff.rates(now.input)", "tariff.rates(0)"),
    ("report/card/comparisons.py", ' and row["fidelity"] != "lossy"', ""),
)
COLUMNS = "tests/test_columns.py"
# The tests that must catch a file's mutations, where they are not those of the columns.
TESTS = {
    "studies/languages/typical.py": "tests/test_typical.py",
    "studies/languages/checks.py": "tests/test_typical.py",
    "tokenization/safe_splits.py": "tests/test_streaming.py",
    "billing/caching.py": "tests/test_request_bills.py",
    "report/card/comparisons.py": "tests/test_card.py",
}


def passes(clone, *tests):
    words = ["-m", "pytest", "-qx", "-p", "no:cacheprovider", *tests]
    env = os.environ | {"PYTHONPATH": str(clone / "workflow"), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, *words], cwd=CLONE, env=env, capture_output=True)
    assert done.returncode in (0, 1), done.stdout.decode()
    return done.returncode == 0


def main():
    with tempfile.TemporaryDirectory() as work:
        clone, survivors = copy_clone(Path(work)), 0
        assert passes(clone, COLUMNS, *TESTS.values()), "the tests fail with no mutation"
        for file, old, new in MUTATIONS:
            path = clone / "workflow/token_almanac" / file
            source = path.read_text()
            assert old in source, f"{file} no longer has {old}"
            path.write_text(source.replace(old, new))
            survived = passes(clone, TESTS.get(file, COLUMNS))
            survivors += survived
            path.write_text(source)
            print(f"{'SURVIVED' if survived else 'caught'}: {file}: {old} -> {new}", flush=True)
    sys.exit(bool(survivors))


if __name__ == "__main__":
    main()
