"""Reads the mixes and the evaluation texts. Trains toy tokenizers, and writes their curves."""

from token_almanac.studies.budgets import settings as budgets


rule prepare_evaluations:
    input:
        almanac.fetch_markers(),
        texts=almanac.text_sets(budgets.sources(settings.evaluations.values())),
    output:
        directory("data/prepared/texts/evaluations-set"),
    params:
        **almanac.call_params("studies.budgets.texts.prepare", evaluations=settings.evaluations),
    log:
        "results/logs/prepare/evaluations.log",
    benchmark:
        "results/benchmarks/prepare/evaluations.tsv"
    priority: 2
    resources:
        mem_mb=almanac.memory_mb(""),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


# These jobs have priority, since they take the longest.
rule train:
    input:
        evaluations="data/prepared/texts/evaluations-set",
        texts=lambda wildcards: almanac.text_sets(budgets.sources(settings.mixes[wildcards.mix].train)),
    output:
        "results/trained/{mix}/toys.json",
    params:
        **almanac.call_params(
            "studies.budgets.toys.train",
            name=lambda wildcards: wildcards.mix,
            mix=lambda wildcards: settings.mixes[wildcards.mix],
            public=lambda wildcards: budgets.is_public(project, wildcards.mix),
        ),
    log:
        "results/logs/train/{mix}.log",
    benchmark:
        "results/benchmarks/train/{mix}.tsv"
    priority: 1
    resources:
        mem_mb=almanac.memory_mb("", 40),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule budgets:
    input:
        almanac.study_marker("budgets"),
        texts=almanac.text_sets(project.labels("budgets")),
        counts=almanac.count_folders("budgets"),
        trained=expand("results/trained/{mix}/toys.json", mix=settings.mixes),
    output:
        almanac.table_files("budgets"),
    params:
        **almanac.call_params(
            "studies.budgets.tables.write",
            mixes=list(settings.mixes),
            labels=project.labels("budgets"),
        ),
    log:
        "results/logs/budgets.log",
    benchmark:
        "results/benchmarks/budgets.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
