"""How well the default corpora's typical premium predicts corpora that it wasn't made from.

Give it a run of config/wide.yaml: `python benchmarks/typical.py reports/wide/RUN [TOKENIZER]`.
"""

import sys

from token_almanac import open_run
from token_almanac.config.catalogue import default_settings
from token_almanac.runs.tables.rows.languages import LanguageRow
from token_almanac.studies.languages import typical

WITH_A_TARGET = ("flores200", "ntrex")
MEDIAN, P90 = 0.035, 0.10


def main(run, tokenizer="o200k_base"):
    rows = [row for row in open_run(run).read(LanguageRow) if row.tokenizer == tokenizer]
    defaults = default_settings()["corpora"]
    pools = typical.pools(row for row in rows if row.corpus in defaults)
    several = {tag: own for (_, tag), own in pools.items() if len(own) >= typical.SEVERAL}
    predictors = {
        "the typical figure": several,
        "udhr alone": {tag: [r for r in own if r.corpus == "udhr"] for tag, own in several.items()},
        "the only corpus, in other languages": {
            tag: own for (_, tag), own in pools.items() if len(own) == 1
        },
    }
    print("| Corpus | Predicted by | Languages | Median error | 90th percentile | Median gap |")
    print("|---|---|---|---|---|---|")
    verdicts = []
    for corpus in sorted({row.corpus for row in rows} - defaults.keys()):
        texts = [r for r in rows if r.corpus == corpus and r.pooled and r.language != r.reference]
        for name, by_tag in predictors.items():
            cases = [
                (row, list(map(typical.exact_premium, by_tag[row.tag])))
                for row in texts
                if by_tag.get(row.tag)
            ]
            if not cases:
                continue
            found = typical.check(corpus, typical.SEVERAL, cases)
            print(
                f"| {corpus} | {name} | {found.languages} | {found.median_error:.1%} "
                f"| {found.p90_error:.1%} | {found.median_gap:+.1%} |"
            )
            if by_tag is several:
                verdict = f"{corpus}: {found.within_range:.0%} lie within the range"
                if corpus in WITH_A_TARGET:
                    met = found.median_error <= MEDIAN and found.p90_error <= P90
                    verdict += f"; {MEDIAN:.1%} and {P90:.0%}: {'met' if met else 'MISSED'}"
                verdicts.append(verdict)
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
