"""Reads the config's entries. Writes the remote ones into the user's cache, and each as a text set."""


# Local, since a cluster's compute nodes may have no network.
rule fetch_entry:
    input:
        almanac.fetch_markers(),
    output:
        "data/prepared/fetched/{label}.txt",
    params:
        **almanac.call_params(
            "pipeline.inputs.fetch_entry",
            label=lambda wildcards: wildcards.label,
            wanted=lambda wildcards: almanac.config_with_only(wildcards.label),
            with_chat=lambda wildcards: almanac.needs_chat_pin(wildcards.label),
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


# A target that fetches every remote entry of the run.
rule fetch:
    input:
        almanac.download_markers(*project.entries),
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


# Preparing has priority, so that a mistake in a user's file shows before any long work.
rule prepare_corpus:
    input:
        lambda wildcards: almanac.fetch_markers(f"corpora.{wildcards.name}"),
    output:
        directory("data/prepared/texts/corpora.{name}-set"),
    params:
        **almanac.call_params(
            "studies.languages.texts.prepare",
            source=lambda wildcards: project.input(f"corpora.{wildcards.name}"),
        ),
    log:
        "results/logs/prepare/corpora.{name}.log",
    benchmark:
        "results/benchmarks/prepare/corpora.{name}.tsv"
    priority: 2
    resources:
        mem_mb=almanac.memory_mb("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule prepare_records:
    input:
        lambda wildcards: almanac.fetch_markers(f"records.{wildcards.name}"),
    output:
        directory("data/prepared/texts/records.{name}-set"),
    params:
        **almanac.call_params(
            "studies.formats.texts.prepare",
            records=lambda wildcards: project.input(f"records.{wildcards.name}"),
        ),
    log:
        "results/logs/prepare/records.{name}.log",
    benchmark:
        "results/benchmarks/prepare/records.{name}.tsv"
    priority: 2
    resources:
        mem_mb=almanac.memory_mb("records"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule prepare_documents:
    input:
        lambda wildcards: almanac.fetch_markers(f"documents.{wildcards.name}"),
    output:
        directory("data/prepared/texts/documents.{name}-set"),
    params:
        **almanac.call_params(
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
