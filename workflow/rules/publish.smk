"""Reads and checks the tables. Writes a run folder, its page and the index of runs."""

from token_almanac.core import code


# The run folder is not an output, because Snakemake deletes outputs and a run must never be lost.
rule publish:
    input:
        fetched="data/prepared/fetched.txt",
        toys=almanac.toy_folders("tokenizers"),
        tables=almanac.table_files(),
    output:
        "results/published.txt",
        "results/reports.json",
    params:
        planned_jobs=almanac.planned_jobs_param,
        **almanac.call_params(
            "report.publishing.write",
            identity=code.identity(),
            configfiles=internals.configfiles,
            reports_changed_at=almanac.reports_changed_at(),
            rerun_on=lambda wildcards: {
                "folder": os.getcwd(),
                "pins": almanac.pin_states(),
                "chat": almanac.chat_states(),
            },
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
