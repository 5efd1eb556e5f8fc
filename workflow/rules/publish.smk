"""Reads the tables. Writes a run folder, its page and the index of runs."""


# It declares no output, because Snakemake deletes outputs and a published run must never go.
rule publish:
    input:
        PLAN.tables,
        # Not ancient, as it is elsewhere: Snakemake would then stop after a changed fetch.
        FETCHED,
    params:
        order=PLAN.publish_order,
    log:
        "data/prepared/logs/publish.log",
    default_target: True
    localrule: True
    threads: 1
    resources:
        mem_mb=1500,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"
