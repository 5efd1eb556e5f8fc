# snakemake --profile profiles/slurm, or from an installed package: almanac run --slurm
# Add your partition and account with --default-resources slurm_partition=... slurm_account=...
executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
rerun-incomplete: true
