"""Reads a tokenizer and prepared texts. Writes a count for each text."""

COUNTS = PLAN.jobs.stage("counts")
REPLIES = PLAN.jobs.stage("replies")


rule measure:
    input:
        COUNTS.needs,
        ancient(FETCHED),
    output:
        directory(COUNTS.output),
    params:
        order=COUNTS.order,
    log:
        COUNTS.log,
    threads: 1
    resources:
        mem_mb=COUNTS.memory,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"


# Local, since it needs the network and a key.
rule ask_provider:
    input:
        REPLIES.needs,
    output:
        directory(REPLIES.output),
    params:
        order=REPLIES.order,
    log:
        REPLIES.log,
    localrule: True
    threads: 1
    resources:
        mem_mb=REPLIES.memory,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"
