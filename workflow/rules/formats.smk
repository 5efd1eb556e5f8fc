"""Reads the counts of records in every format. Writes what each format costs."""


rule prepare_translations:
    input:
        lambda wildcards: almanac.text_sets([f"corpora.{settings.translations[wildcards.name].corpus}"]),
    output:
        directory("data/prepared/texts/translations.{name}-set"),
    params:
        **almanac.call_params(
            "studies.formats.texts.translate",
            name=lambda wildcards: wildcards.name,
            wanted=lambda wildcards: settings.translations[wildcards.name],
        ),
    log:
        "results/logs/prepare/translations.{name}.log",
    benchmark:
        "results/benchmarks/prepare/translations.{name}.tsv"
    priority: 2
    resources:
        mem_mb=almanac.memory_mb(""),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule formats:
    input:
        almanac.study_marker("formats"),
        texts=almanac.text_sets(project.labels("formats")),
        counts=almanac.count_folders("formats"),
    output:
        almanac.table_files("formats"),
    params:
        **almanac.call_params("studies.formats.tables.write", labels=project.labels("formats")),
    log:
        "results/logs/formats.log",
    benchmark:
        "results/benchmarks/formats.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
