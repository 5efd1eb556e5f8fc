"""Reads each vocabulary, the corpora and their counts. Writes what the vocabularies hold and share."""

from token_almanac.studies.vocabulary import settings as vocabulary


rule profile_vocabulary:
    input:
        fetched_tokenizer,
    output:
        directory("results/vocabularies/{tokenizer}"),
    params:
        **almanac.call("studies.vocabulary.profile.write", tokenizer=tokenizer_of),
    log:
        "results/logs/vocabulary/{tokenizer}.log",
    benchmark:
        "results/benchmarks/vocabulary/{tokenizer}.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"


rule vocabulary:
    input:
        almanac.chosen("vocabulary"),
        profiles=expand("results/vocabularies/{name}", name=vocabulary.profiled(settings)),
        texts=almanac.texts(project.labels("vocabulary")),
        counts=almanac.counts("vocabulary"),
    output:
        almanac.tables("vocabulary"),
    params:
        **almanac.call(
            "studies.vocabulary.tables.write",
            labels=project.labels("vocabulary"),
            tokenizers=vocabulary.profiled(settings),
            left_out=vocabulary.left_out(settings),
        ),
    log:
        "results/logs/vocabulary.log",
    benchmark:
        "results/benchmarks/vocabulary.tsv"
    resources:
        mem_mb=almanac.memory("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
