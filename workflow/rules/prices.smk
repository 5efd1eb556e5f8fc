"""Reads the config's models and the languages' counts. Writes prices, and what content costs."""


rule prices:
    input:
        almanac.study_marker("prices"),
        almanac.fetch_markers("tokenizers"),
        languages="results/tables/languages.csv",
    output:
        almanac.table_files("prices"),
    params:
        **almanac.call_params(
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
