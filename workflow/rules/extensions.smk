"""Reads corpora and tokenizers. Adds tokens for expensive languages, and writes the curves."""

from token_almanac.studies.extensions import settings as extensions


rule extensions:
    input:
        almanac.study_marker("extensions"),
        almanac.fetch_markers(*[f"tokenizers.{name}" for name in extensions.tokenizers(settings)]),
        texts=almanac.text_sets(extensions.STUDY.reads(settings)),
    output:
        almanac.table_files("extensions"),
    params:
        **almanac.call_params(
            "studies.extensions.tables.write",
            extensions=settings.extensions,
            bases={
                corpus: project.inputs("tokenizers", names)
                for corpus, names in extensions.bases(settings).items()
            },
            tests=extensions.tests(settings),
            shipped=project.shipped("extensions"),
        ),
    log:
        "results/logs/extensions.log",
    benchmark:
        "results/benchmarks/extensions.tsv"
    priority: 1
    resources:
        mem_mb=almanac.memory_mb("corpora", 60),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
