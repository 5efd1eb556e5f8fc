"""Reads the config's records, and asks its models about them. Writes how well each format is read."""

from token_almanac.studies.comprehension import settings as reading_study


rule reading:
    input:
        almanac.study_marker("reading"),
        almanac.fetch_markers(*(f"records.{name}" for name in reading_study.datasets(settings))),
    output:
        almanac.table_files("reading"),
    params:
        **almanac.call_params(
            "studies.comprehension.tables.write",
            entries=settings.reading,
            records=project.inputs("records", reading_study.datasets(settings)),
            priced=reading_study.models(settings),
            reports=settings.reports,
            configfiles=internals.configfiles,
        ),
    log:
        "results/logs/reading.log",
    benchmark:
        "results/benchmarks/reading.tsv"
    # Local, since the model's server may be on this machine, and the API key is in this shell.
    localrule: True
    # A retry would start the spending limit afresh.
    retries: 0
    resources:
        mem_mb=almanac.memory_mb("records"),
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
