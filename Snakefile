include: "workflow/Snakefile"


# An included file can't set the default target.
use rule all as default
