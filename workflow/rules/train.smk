"""Reads a mix and the evaluation texts. Writes that mix's budget tables."""

TRAINED = PLAN.jobs.stage("trained")


# Early, since these are the longest jobs.
rule train:
    input:
        TRAINED.needs,
    output:
        directory(TRAINED.output),
    params:
        order=TRAINED.order,
    log:
        TRAINED.log,
    priority: 1
    threads: 1
    resources:
        mem_mb=TRAINED.memory,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"
