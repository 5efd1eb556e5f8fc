"""Break the arithmetic in a copy of the clone, one way at a time. The tests must fail each time.

mutations.py             try every mutation
mutations.py billing/    try those in files whose path contains one of the words
mutations.py --check     only check that each quoted line is still in its file
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support.project import CLONE, copy_clone

TARIFF = "billing/prices/tariff.py"
# A file of the package, what it says, and what it says instead.
MUTATIONS = (
    ("core/metrics.py", "chars / 4", "chars / 5"),
    ("runs/tables/ranking.py", " and reference_valid is not False", ""),
    ("runs/tables/ranking.py", " and preserves_text is not False", ""),
    ("pipeline/text_set.py", "- (open_word and", "- (False and"),
    ("pipeline/count_results.py", "ratio(total.fragments,", "ratio(total.unknown,"),
    ("studies/statistics.py", "(units - 1) * leave", "(units - 2) * leave"),
    ("studies/languages/premiums.py", "new.tokens - old.tokens", "old.tokens - new.tokens"),
    ("studies/languages/premiums.py", "reference_counts.get(baseline)", "counts.get(baseline)"),
    ("studies/languages/premiums.py", "interval[0] - 1", "interval[0]"),
    ("studies/languages/premiums.py", "units[0].cluster is None", "True"),
    ("studies/languages/summaries.py", "quantile(premiums, 0.9)", "quantile(premiums, 0.8)"),
    ("studies/languages/summaries.py", "premium * people", "premium"),
    ("studies/languages/summaries.py", "max(premiums,", "min(premiums,"),
    ("studies/languages/agreement.py", " and r.standard", ""),
    ("studies/languages/agreement.py", "max(a / b, b / a)", "a / b"),
    ("studies/languages/pooling.py", "else row.standard", "else True"),
    ("studies/languages/held_out.py", "other is not row and ", ""),
    ("studies/languages/typical.py", "tokens(_mean(reference_ratios))", "scale"),
    ("studies/languages/typical.py", "tokens(min(ratios))", "tokens(min(premiums))"),
    (
        "studies/languages/checks.py",
        "_OUTLIER_FACTOR * max(others)",
        "_OUTLIER_FACTOR * min(others)",
    ),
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
    ("report/card/comparisons.py", ' and row["fidelity"] != "lossy"', ""),
    # Each term of a price.
    (TARIFF, 'sent * (self.rate("input", length) or 0)', 'sent * (self.rate("input") or 0)'),
    (TARIFF, 'output * (self.rate("output", length) or 0)', "0"),
    (TARIFF, "min(sent, input_limit or sent)", "sent"),
    (TARIFF, "self.rates(usage.input)", "self.rates(0)"),
    (TARIFF, "usage.cache_read * rates.cache_read", "usage.cache_read * rates.input"),
    (TARIFF, "(usage.cache_write - usage.cache_write_1h) *", "usage.cache_write *"),
    (TARIFF, "_1h * rates.cache_write_1h", "_1h * rates.cache_write"),
    (TARIFF, "usage.reasoning * rates.reasoning", "0"),
    (TARIFF, "input_usd - read - written,", "input_usd - read,"),
    (TARIFF, "output_usd - reasoning,", "output_usd,"),
    (TARIFF, "fees = total_usd - input_usd - output_usd", "fees = 0"),
    (TARIFF, "fees += usage.fee_usd", "fees += 0"),
    (TARIFF, "price * factor\n", "price\n"),
    (TARIFF, "base=price.base * factor", "base=price.base"),
    (TARIFF, "price=tier.price * factor", "price=tier.price"),
    (TARIFF, "min(time, noon(self.frozen_on))", "time"),
    (TARIFF, "self.model.get_prices(time, context)", "self.model.get_prices(time)"),
    (TARIFF, 'getattr(p, "base", p)', "p"),
    (TARIFF, "model=found.model, lender", "lender"),
    ("billing/prices/usage.py", "input=usage.input + cached", "input=usage.input"),
    ("billing/prices/usage.py", "output=usage.output + usage.reasoning", "output=usage.output"),
    ("billing/prices/usage.py", "output=usage.output + hidden", "output=usage.output"),
    ("billing/bills.py", "tokens * max(write_rate - rates.input, 0)", "0"),
    ("billing/caching.py", "tariff.rates(now.input)", "tariff.rates(0)"),
    ("billing/caching.py", "(read - now.cache_read) * (rates", "read * (rates"),
    ("billing/caching.py", "gain - surcharge", "gain"),
    ("billing/repricing.py", "max(cache.kept, asked)", "asked"),
    ("billing/savings.py", "round(count.cost.usd - cost.usd, 12)", "cost.usd + 1"),
)
COLUMNS = "tests/test_columns.py"
# The tests that must catch a file's mutations, if they are not COLUMNS.
TESTS = {
    "studies/languages/typical.py": "tests/test_typical.py",
    "studies/languages/pooling.py": "tests/test_typical.py",
    "studies/languages/held_out.py": "tests/test_typical.py",
    "studies/languages/checks.py": "tests/test_typical.py",
    "tokenization/safe_splits.py": "tests/test_streaming.py",
    TARIFF: "tests/test_tariffs.py",
    "billing/prices/usage.py": "tests/test_tariffs.py",
    "billing/bills.py": "tests/test_request_cases.py",
    "billing/caching.py": "tests/test_request_bills.py",
    "billing/repricing.py": "tests/test_request_bills.py",
    "billing/savings.py": "tests/test_request_bills.py",
    "report/card/comparisons.py": "tests/test_card.py",
}


def passes(clone, *tests):
    words = ["-m", "pytest", "-qx", "-p", "no:cacheprovider", *tests]
    env = os.environ | {"PYTHONPATH": str(clone / "workflow"), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, *words], cwd=CLONE, env=env, capture_output=True)
    assert done.returncode in (0, 1), done.stdout.decode()
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("words", nargs="*", help="only the files whose path contains one of these")
    parser.add_argument("--check", action="store_true", help="check the quoted lines, and stop")
    args = parser.parse_args()
    chosen = [each for each in MUTATIONS if any(word in each[0] for word in args.words or [""])]
    if not chosen:
        sys.exit("No mutation is in such a file.")
    package = CLONE / "workflow/token_almanac"
    stale = [
        f"{file} no longer has: {old}"
        for file, old, _ in chosen
        if not (package / file).exists() or old not in (package / file).read_text()
    ]
    if stale or args.check:
        sys.exit("\n".join(stale) or 0)

    tests = sorted({TESTS.get(file, COLUMNS) for file, _, _ in chosen})
    with tempfile.TemporaryDirectory() as work:
        clone, survivors = copy_clone(Path(work)), 0
        assert passes(clone, *tests), "the tests fail with no mutation"
        for file, old, new in chosen:
            path = clone / "workflow/token_almanac" / file
            source = path.read_text()
            path.write_text(source.replace(old, new))
            survived = passes(clone, TESTS.get(file, COLUMNS))
            survivors += survived
            path.write_text(source)
            print(f"{'SURVIVED' if survived else 'caught'}: {file}: {old!r} -> {new!r}", flush=True)
    sys.exit(bool(survivors))


if __name__ == "__main__":
    main()
