"""Reads the config's models, tool definitions and logs. Writes what whole requests cost."""

from token_almanac.studies.requests import settings as whole_requests


rule requests:
    input:
        almanac.chosen("requests"),
        almanac.fetched("tokenizers", "tools", "requests"),
    output:
        almanac.tables("requests"),
    params:
        **almanac.call(
            "studies.requests.tables.write",
            models=settings.models,
            prices_date=settings.prices_date,
            tokenizers=project.inputs("tokenizers", whole_requests.tokenizers(settings)),
            templates=lambda wildcards: whole_requests.templates(settings),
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
