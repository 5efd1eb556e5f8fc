"""Reads corpora. Trains plain and parity-aware BPE on each, and writes how fair each is."""


rule parity:
    input:
        almanac.chosen("parity"),
        texts=almanac.texts(f"corpora.{name}" for name in settings.parity),
    output:
        almanac.tables("parity"),
    params:
        **almanac.call(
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
        mem_mb=almanac.memory("corpora", 60),
        runtime=240,
    conda:
        "../../environment.yml"
    script:
        "../scripts/call.py"
