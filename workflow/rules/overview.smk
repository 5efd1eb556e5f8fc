"""Reads every count. Writes the list of tokenizers, and how each tokenizes the samples."""

from token_almanac.studies.overview import settings as overview


rule overview:
    input:
        almanac.study_marker("overview"),
        almanac.toy_folders("tokenizers"),
        texts=almanac.text_sets(project.labels()),
        counts=almanac.count_folders(),
    output:
        almanac.table_files("overview"),
    params:
        **almanac.call_params(
            "studies.overview.tables.write",
            tokenizers=overview.worded(project),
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
