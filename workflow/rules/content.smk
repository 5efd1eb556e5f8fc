"""Reads the counts of documents, identifiers and spellings. Writes the token cost of each."""


rule prepare_generated:
    input:
        almanac.fetch_markers(),
    output:
        directory("data/prepared/texts/generated-set"),
    params:
        **almanac.call_params("studies.content.texts.generate"),
    log:
        "results/logs/prepare/generated.log",
    benchmark:
        "results/benchmarks/prepare/generated.tsv"
    priority: 2
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule content:
    input:
        almanac.study_marker("content"),
        texts=almanac.text_sets(project.labels("content")),
        counts=almanac.count_folders("content"),
    output:
        almanac.table_files("content"),
    params:
        **almanac.call_params("studies.content.tables.write", labels=project.labels("content")),
    log:
        "results/logs/content.log",
    benchmark:
        "results/benchmarks/content.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
