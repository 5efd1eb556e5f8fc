"""Reads the mixes and the evaluation texts. Trains toy tokenizers, and writes their curves and folders."""

from token_almanac.config.lab import sources
from token_almanac.pipeline.project import toy_mixes
from token_almanac.studies.budgets import settings as budgets


rule prepare_evaluations:
    input:
        almanac.fetch_markers(),
        texts=almanac.text_sets(sources(settings.evaluations.values())),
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
        mem_mb=BASE_MEMORY_MB + budgets.evaluation_memory_mb(project),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


# The next four rules have priority, since training takes the longest.
rule train:
    input:
        mix_inputs,
    output:
        "results/trained/{mix}/model.json",
    params:
        **almanac.call_params(
            "studies.budgets.mixes.train",
            name=lambda wildcards: wildcards.mix,
            mix=lambda wildcards: budgets.mix_to_train(project, wildcards.mix),
            documents=mix_documents,
        ),
    log:
        "results/logs/train/{mix}.log",
    benchmark:
        "results/benchmarks/train/{mix}.tsv"
    priority: 1
    resources:
        mem_mb=training_memory,
        runtime=480,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


# A `{mix: NAME}` tokenizer. Every rule that loads it has this folder as an input.
rule write_tokenizer:
    input:
        lambda wildcards: f"results/trained/{tokenizer_mix(wildcards)}/model.json",
    output:
        directory("results/tokenizers/{tokenizer}"),
    params:
        **almanac.call_params(
            "studies.budgets.mixes.write_tokenizer",
            name=lambda wildcards: wildcards.tokenizer,
            mix=tokenizer_mix,
            merges=lambda wildcards: settings.tokenizers[wildcards.tokenizer].merges,
        ),
    log:
        "results/logs/tokenizer/{tokenizer}.log",
    benchmark:
        "results/benchmarks/tokenizer/{tokenizer}.tsv"
    priority: 1
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


# Only for a mix that such a tokenizer is made from.
rule find_trained_on:
    input:
        mix_inputs,
        counted=almanac.text_sets(project.entries_behind_labels()),
    output:
        "results/trained/{mix}/trained_on.json",
    params:
        **almanac.call_params(
            "studies.budgets.overlap.find_trained_on",
            name=lambda wildcards: wildcards.mix,
            mix=lambda wildcards: budgets.mix_to_train(project, wildcards.mix),
            documents=mix_documents,
            made_from=project.entries_behind_labels(),
        ),
    log:
        "results/logs/trained_on/{mix}.log",
    benchmark:
        "results/benchmarks/trained_on/{mix}.tsv"
    priority: 1
    resources:
        mem_mb=almanac.memory_mb("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule measure_toys:
    input:
        mix_inputs,
        model="results/trained/{mix}/model.json",
        evaluations="data/prepared/texts/evaluations-set",
    output:
        "results/trained/{mix}/toys.json",
    params:
        **almanac.call_params(
            "studies.budgets.toys.measure",
            name=lambda wildcards: wildcards.mix,
            mix=lambda wildcards: budgets.mix_to_measure(project, wildcards.mix),
            documents=mix_documents,
            public=lambda wildcards: budgets.is_public(project, wildcards.mix),
        ),
    log:
        "results/logs/toys/{mix}.log",
    benchmark:
        "results/benchmarks/toys/{mix}.tsv"
    priority: 1
    resources:
        mem_mb=lambda wildcards: training_memory(wildcards) + budgets.evaluation_memory_mb(project),
        runtime=480,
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
            baseline=settings.baseline_tokenizer,
            toys=toy_mixes(settings),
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
