"""Reads the counts, the published claims and the prices. Writes CSV tables."""

TABLES = PLAN.jobs.stage("tables")


rule tabulate:
    input:
        TABLES.needs,
        ancient(FETCHED),
    output:
        directory(TABLES.output),
    params:
        order=TABLES.order,
    log:
        TABLES.log,
    threads: 1
    resources:
        mem_mb=TABLES.memory,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"
