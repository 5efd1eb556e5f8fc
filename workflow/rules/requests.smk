"""Reads the config's models, tool definitions and logs. Writes what whole requests cost."""

from token_almanac.studies.requests import settings as requests_study


rule requests:
    input:
        almanac.study_marker("requests"),
        almanac.fetch_markers("tokenizers", "tools", "requests"),
    output:
        almanac.table_files("requests"),
    params:
        **almanac.call_params(
            "studies.requests.tables.write",
            models=settings.models,
            prices_date=settings.prices_date,
            tokenizers=project.inputs("tokenizers", requests_study.tokenizers(settings)),
            templates=lambda wildcards: almanac.chat_states(),
            tools=project.inputs("tools", sorted(settings.tools)),
            logs=project.inputs("requests"),
        ),
    log:
        "results/logs/requests.log",
    benchmark:
        "results/benchmarks/requests.tsv"
    resources:
        mem_mb=2500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
