"""A config to the list of jobs that Snakemake runs."""
