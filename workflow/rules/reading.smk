"""Reads the config's records, and asks its models about them. Writes how well each format is read."""

from token_almanac.studies.comprehension import settings as asked


rule reading:
    input:
        almanac.chosen("reading"),
        almanac.fetched(*(f"records.{name}" for name in asked.datasets(settings))),
    output:
        almanac.tables("reading"),
    params:
        **almanac.call(
            "studies.comprehension.tables.write",
            entries=settings.reading,
            records=project.inputs("records", asked.datasets(settings)),
            priced=asked.models(settings),
            reports=settings.reports,
            configfiles=internals.configfiles,
        ),
    log:
        "results/logs/reading.log",
    benchmark:
        "results/benchmarks/reading.tsv"
    # The server may be on this machine, and the key is in this shell.
    localrule: True
    resources:
        mem_mb=almanac.memory("records"),
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
