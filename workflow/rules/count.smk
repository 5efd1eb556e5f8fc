"""Reads a tokenizer and a batch of text sets. Writes a count for each text."""


# A batch is `corpora`, `others`, `added`, one corpus, or a shard such as documents.logs@3.
# `Project.batches` explains them.
rule count:
    input:
        tokenizer_fetch_markers,
        trained_on_file,
        texts=lambda wildcards: almanac.text_sets(sets_in_batch(wildcards)),
    output:
        directory("results/counts/{tokenizer}/{batch}"),
    params:
        **almanac.call_params(
            "pipeline.count.count",
            tokenizer=tokenizer_input,
            sets=sets_in_batch,
            mix=tokenizer_mix,
        ),
    log:
        "results/logs/count/{tokenizer}/{batch}.log",
    benchmark:
        "results/benchmarks/count/{tokenizer}/{batch}.tsv"
    wildcard_constraints:
        batch="corpora|others|added|[^/]+[.@][^/]+",
    priority: 1
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


# The same job for a provider's counting API. Local, since it needs the network and an API key.
rule ask_provider:
    input:
        tokenizer_fetch_markers,
        texts=lambda wildcards: almanac.text_sets(sets_in_batch(wildcards)),
    output:
        directory("results/counts/{tokenizer}/{batch}"),
    params:
        **almanac.call_params("pipeline.count.count", tokenizer=tokenizer_input, sets=sets_in_batch),
    log:
        "results/logs/count/{tokenizer}/{batch}.log",
    benchmark:
        "results/benchmarks/count/{tokenizer}/{batch}.tsv"
    wildcard_constraints:
        batch="all",
    localrule: True
    priority: 1
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
