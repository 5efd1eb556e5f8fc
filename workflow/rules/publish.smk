"""Reads the tables. Writes a run folder, its page and the index of runs."""

from token_almanac.pipeline.publish import Publish


# Its output only names the page, because Snakemake deletes outputs and a run must never go.
rule publish:
    input:
        tables=almanac.tables(),
        changed=almanac.changed(Publish),
    output:
        "results/published.txt",
    params:
        job=almanac.job(Publish),
    log:
        "results/logs/publish.log",
    benchmark:
        "results/benchmarks/publish.tsv"
    default_target: True
    localrule: True
    resources:
        mem_mb=1500,
    conda:
        "../../environment.yml"
    script:
        "../scripts/job.py"
