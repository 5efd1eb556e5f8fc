"""Reads the corpora's counts. Writes each language's premium, and the summaries of them."""

from token_almanac.studies.languages import settings as languages


rule languages:
    input:
        almanac.study_marker("languages"),
        texts=almanac.text_sets(project.labels("languages")),
        counts=almanac.count_folders("languages"),
    output:
        almanac.table_files("languages"),
    params:
        **almanac.call_params(
            "studies.languages.tables.write",
            labels=project.labels("languages"),
            baseline=settings.baseline_tokenizer,
            migrations=languages.migrations(settings),
            groups=settings.groups,
            per_unit={name: e.samples for name, e in settings.corpora.items() if e.per_unit},
        ),
    log:
        "results/logs/languages.log",
    benchmark:
        "results/benchmarks/languages.tsv"
    resources:
        mem_mb=almanac.memory_mb("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
