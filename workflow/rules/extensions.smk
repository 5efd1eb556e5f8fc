"""Reads corpora and tokenizers. Adds tokens for costly languages, and writes the curves."""

from token_almanac.studies.extensions import settings as extensions


rule extensions:
    input:
        almanac.chosen("extensions"),
        almanac.fetched(*[f"tokenizers.{name}" for name in extensions.tokenizers(settings)]),
        texts=almanac.texts(extensions.STUDY.reads(settings)),
    output:
        almanac.tables("extensions"),
    params:
        **almanac.call(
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
        mem_mb=almanac.memory("corpora", 60),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
