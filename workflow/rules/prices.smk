"""Reads the config's models and the languages' counts. Writes prices, and what content costs."""


rule prices:
    input:
        almanac.chosen("prices"),
        almanac.fetched("tokenizers"),
        languages="results/tables/languages.csv",
    output:
        almanac.tables("prices"),
    params:
        **almanac.call(
            "studies.prices.tables.write",
            models=settings.models,
            prices_date=settings.prices_date,
            tokenizers=project.inputs("tokenizers"),
        ),
    log:
        "results/logs/prices.log",
    benchmark:
        "results/benchmarks/prices.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
