# Snakemake applies this profile by default. A job that was killed is simply run again.
rerun-incomplete: true
# Every job takes one core, so the ILP scheduler would gain nothing.
scheduler: greedy
