"""Reads every count. Writes the list of tokenizers, and how each cuts the samples."""

from token_almanac.studies.overview import settings as overview


rule overview:
    input:
        almanac.chosen("overview"),
        texts=almanac.texts(project.labels()),
        counts=almanac.counts(),
    output:
        almanac.tables("overview"),
    params:
        **almanac.call(
            "studies.overview.tables.write",
            tokenizers=overview.worded(settings),
            labels=project.labels(),
        ),
    log:
        "results/logs/overview.log",
    benchmark:
        "results/benchmarks/overview.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
