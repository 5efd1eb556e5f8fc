"""Reads the remote entries. Writes their files into the per-user cache."""


# Local, since a cluster's compute nodes may have no network.
rule fetch:
    output:
        directory(FETCHED),
    params:
        order=PLAN.fetch_order,
    log:
        "data/prepared/logs/fetch.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
    conda:
        "../../environment.yml"
    script:
        "../scripts/step.py"
