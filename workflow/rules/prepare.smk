"""Reads corpora, records and documents. Writes the texts to count, as Parquet."""

TEXTS = PLAN.jobs.stage("texts")


# First, so that a fault in a user's file shows before any long work.
rule prepare:
    input:
        TEXTS.needs,
        ancient(FETCHED),
    output:
        directory(TEXTS.output),
    params:
        order=TEXTS.order,
    log:
        TEXTS.log,
    priority: 2
    threads: 1
    resources:
        mem_mb=TEXTS.memory,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"
