"""Reads the corpora's counts. Writes each language's premium, and the summaries of them."""

from token_almanac.studies.languages import settings as languages


rule languages:
    input:
        almanac.chosen("languages"),
        texts=almanac.texts(project.labels("languages")),
        counts=almanac.counts("languages"),
    output:
        almanac.tables("languages"),
    params:
        **almanac.call(
            "studies.languages.tables.write",
            labels=project.labels("languages"),
            baseline=settings.yardstick,
            migrations=languages.migrations(settings),
            groups=settings.groups,
            per_unit={name: e.samples for name, e in settings.corpora.items() if e.per_unit},
        ),
    log:
        "results/logs/languages.log",
    benchmark:
        "results/benchmarks/languages.tsv"
    resources:
        mem_mb=almanac.memory("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
