"""Reads the counts of documents, identifiers and spellings. Writes what each kind costs."""


rule prepare_generated:
    input:
        almanac.fetched(),
    output:
        directory("data/prepared/texts/generated-set"),
    params:
        **almanac.call("studies.content.texts.generate"),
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
        almanac.chosen("content"),
        texts=almanac.texts(project.labels("content")),
        counts=almanac.counts("content"),
    output:
        almanac.tables("content"),
    params:
        **almanac.call("studies.content.tables.write", labels=project.labels("content")),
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
