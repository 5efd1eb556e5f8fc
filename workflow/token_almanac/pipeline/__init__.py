"""The code between the Snakemake rules and the studies.

A rule's params come from `rules`, which asks `project` what the config needs. `runner` runs the
job and gives its function a `Job`. Studies write their texts as a `text_set`, which `count` counts
and `count_results` reads back. `receipts` checks all results before they are published.
"""
