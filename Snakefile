include: "workflow/Snakefile"


workflow.default_target = "publish"
