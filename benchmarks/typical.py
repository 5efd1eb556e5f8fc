"""Measure how well the default corpora's typical premium predicts corpora outside it.

Give it a run of config/wide.yaml: `python benchmarks/typical.py reports/wide/RUN [TOKENIZER]`.
"""

import sys

from token_almanac import open_run
from token_almanac.config.catalogue import default_settings
from token_almanac.runs.tables.rows.languages import LanguageRow
from token_almanac.studies.languages import held_out, pooling

WITH_A_TARGET = ("flores200", "ntrex")
TARGET_MEDIAN, TARGET_P90 = 0.035, 0.10


def main(run, tokenizer="o200k_base"):
    rows = [row for row in open_run(run).read(LanguageRow) if row.tokenizer == tokenizer]
    defaults = default_settings()["corpora"]
    pools = pooling.pools(row for row in rows if row.corpus in defaults)
    several = {tag: pool for (_, tag), pool in pools.items() if len(pool) >= pooling.SEVERAL}
    predictors = {
        "the typical figure": several,
        "udhr alone": {
            tag: [r for r in pool if r.corpus == "udhr"] for tag, pool in several.items()
        },
        "the only corpus, in other languages": {
            tag: pool for (_, tag), pool in pools.items() if len(pool) == 1
        },
    }
    print("| Corpus | Predicted by | Languages | Median error | 90th percentile | Median gap |")
    print("|---|---|---|---|---|---|")
    verdicts = []
    for corpus in sorted({row.corpus for row in rows} - defaults.keys()):
        texts = [
            row
            for row in rows
            if row.corpus == corpus and row.standard and row.premium_is_valid
            if row.language != row.reference
        ]
        for name, by_tag in predictors.items():
            cases = [
                (row, list(map(pooling.exact_premium, by_tag[row.tag])))
                for row in texts
                if by_tag.get(row.tag)
            ]
            if not cases:
                continue
            result = held_out.check(corpus, pooling.SEVERAL, cases)
            print(
                f"| {corpus} | {name} | {result.languages} | {result.median_error:.1%} "
                f"| {result.p90_error:.1%} | {result.median_gap:+.1%} |"
            )
            if by_tag is several:
                verdict = f"{corpus}: {result.within_range:.0%} lie within the range"
                if corpus in WITH_A_TARGET:
                    met = result.median_error <= TARGET_MEDIAN and result.p90_error <= TARGET_P90
                    verdict += (
                        f"; {TARGET_MEDIAN:.1%} and {TARGET_P90:.0%}: {'met' if met else 'MISSED'}"
                    )
                verdicts.append(verdict)
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
