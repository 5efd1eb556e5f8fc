include: "workflow/Snakefile"


rule all:
    input:
        rules.publish.output,
    default_target: True
