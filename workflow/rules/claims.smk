"""Reads data/claims.yaml and the default texts. Writes each claim beside its measurement."""

from token_almanac.studies.claims import settings as claims


rule claims:
    input:
        almanac.study_marker("claims"),
        almanac.fetch_markers(*[f"tokenizers.{name}" for name in claims.tokenizers(settings)]),
        texts=almanac.text_sets(claims.texts(project)),
    output:
        almanac.table_files("claims"),
    params:
        **almanac.call_params(
            "studies.claims.tables.write",
            tokenizers=project.inputs("tokenizers", claims.tokenizers(settings)),
            texts=claims.texts(project),
        ),
    log:
        "results/logs/claims.log",
    benchmark:
        "results/benchmarks/claims.tsv"
    resources:
        mem_mb=1500,
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
