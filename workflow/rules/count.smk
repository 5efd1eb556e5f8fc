"""Reads a tokenizer and a batch of text sets. Writes a count for each text."""


# A batch is `corpora`, `others`, `added`, a corpus, or a shard, as in documents.logs@3.
rule count:
    input:
        fetched_tokenizer,
        texts=lambda wildcards: almanac.texts(sets_of(wildcards)),
    output:
        directory("results/counts/{tokenizer}/{batch}"),
    params:
        **almanac.call("pipeline.count.count", tokenizer=tokenizer_of, sets=sets_of),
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


# Local, since it needs the network and a key.
rule ask_provider:
    input:
        fetched_tokenizer,
        texts=lambda wildcards: almanac.texts(sets_of(wildcards)),
    output:
        directory("results/counts/{tokenizer}/{batch}"),
    params:
        **almanac.call("pipeline.count.count", tokenizer=tokenizer_of, sets=sets_of),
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
