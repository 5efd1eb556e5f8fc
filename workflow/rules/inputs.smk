"""Reads the config's entries. Writes the remote ones into the user's cache, and each as a text set."""


# Local, since a cluster's compute nodes may have no network.
rule fetch_entry:
    input:
        almanac.fetched(),
    output:
        "data/prepared/fetched/{label}.txt",
    params:
        **almanac.call(
            "pipeline.inputs.fetch_entry",
            label=lambda wildcards: wildcards.label,
            wanted=lambda wildcards: almanac.alone(wildcards.label),
        ),
    log:
        "results/logs/fetch/{label}.log",
    benchmark:
        "results/benchmarks/fetch/{label}.tsv"
    priority: 3
    localrule: True
    resources:
        mem_mb=1000,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule fetch:
    input:
        almanac.fetched(*project.entries),
    output:
        "data/prepared/fetched.txt",
    log:
        "results/logs/fetch.log",
    benchmark:
        "results/benchmarks/fetch.tsv"
    priority: 3
    localrule: True
    conda:
        "../../environment.yml"
    shell:
        "cat {input:q} | tee {log:q} > {output:q}"


# Preparing comes first, so that a fault in a user's file shows before any long work.
rule prepare_corpus:
    input:
        lambda wildcards: almanac.fetched(f"corpora.{wildcards.name}"),
    output:
        directory("data/prepared/texts/corpora.{name}-set"),
    params:
        **almanac.call(
            "studies.languages.texts.prepare",
            source=lambda wildcards: project.input(f"corpora.{wildcards.name}"),
        ),
    log:
        "results/logs/prepare/corpora.{name}.log",
    benchmark:
        "results/benchmarks/prepare/corpora.{name}.tsv"
    priority: 2
    resources:
        mem_mb=almanac.memory("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule prepare_records:
    input:
        lambda wildcards: almanac.fetched(f"records.{wildcards.name}"),
    output:
        directory("data/prepared/texts/records.{name}-set"),
    params:
        **almanac.call(
            "studies.formats.texts.prepare",
            records=lambda wildcards: project.input(f"records.{wildcards.name}"),
        ),
    log:
        "results/logs/prepare/records.{name}.log",
    benchmark:
        "results/benchmarks/prepare/records.{name}.tsv"
    priority: 2
    resources:
        mem_mb=almanac.memory("records"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule prepare_documents:
    input:
        lambda wildcards: almanac.fetched(f"documents.{wildcards.name}"),
    output:
        directory("data/prepared/texts/documents.{name}-set"),
    params:
        **almanac.call(
            "studies.content.texts.prepare",
            documents=lambda wildcards: project.input(f"documents.{wildcards.name}"),
        ),
    log:
        "results/logs/prepare/documents.{name}.log",
    benchmark:
        "results/benchmarks/prepare/documents.{name}.tsv"
    priority: 2
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
