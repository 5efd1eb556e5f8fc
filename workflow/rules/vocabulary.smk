"""Reads each vocabulary, the corpora and their counts. Writes what the vocabularies hold and share."""

from token_almanac.studies.vocabulary import settings as vocabulary


rule profile_vocabulary:
    input:
        tokenizer_fetch_markers,
    output:
        directory("results/vocabularies/{tokenizer}"),
    params:
        **almanac.call_params("studies.vocabulary.profile.write", tokenizer=tokenizer_input),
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
        almanac.study_marker("vocabulary"),
        profiles=expand("results/vocabularies/{name}", name=vocabulary.profiled(settings)),
        texts=almanac.text_sets(project.labels("vocabulary")),
        counts=almanac.count_folders("vocabulary"),
    output:
        almanac.table_files("vocabulary"),
    params:
        **almanac.call_params(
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
        mem_mb=almanac.memory_mb("corpora"),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
