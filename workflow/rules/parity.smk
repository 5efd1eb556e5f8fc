"""Reads corpora. Trains plain and parity-aware BPE on each, and writes how fair each is."""


rule parity:
    input:
        almanac.study_marker("parity"),
        texts=almanac.text_sets(f"corpora.{name}" for name in settings.parity),
    output:
        almanac.table_files("parity"),
    params:
        **almanac.call_params(
            "studies.parity.tables.write",
            parity=settings.parity,
            shipped=project.shipped("parity"),
        ),
    log:
        "results/logs/parity.log",
    benchmark:
        "results/benchmarks/parity.tsv"
    priority: 1
    resources:
        mem_mb=almanac.memory_mb("corpora", 60),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
