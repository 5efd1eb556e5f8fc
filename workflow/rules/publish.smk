"""Reads the tables. Writes a run folder, its page and the index of runs."""

from token_almanac.core import code


# Its outputs only name the page, because Snakemake deletes outputs and a run must never go.
rule publish:
    input:
        fetched="data/prepared/fetched.txt",
        tables=almanac.tables(),
    output:
        "results/published.txt",
        "results/reports.json",
    params:
        **almanac.call(
            "report.publishing.write",
            identity=code.identity(),
            configfiles=internals.configfiles,
            edits=almanac.edits_to_reports(),
            outside=lambda wildcards: {"folder": os.getcwd(), "pins": almanac.pins()},
            **dict(settings),
        ),
    log:
        "results/logs/publish.log",
    benchmark:
        "results/benchmarks/publish.tsv"
    localrule: True
    resources:
        mem_mb=1500,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
