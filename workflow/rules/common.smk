"""Functions of the wildcards, for the rules that have a `tokenizer` or a `mix` wildcard."""

from token_almanac.pipeline import paths
from token_almanac.pipeline.rules import BASE_MEMORY_MB
from token_almanac.studies.budgets import settings as budgets


def tokenizer_input(wildcards):
    return project.input(f"tokenizers.{wildcards.tokenizer}")


def tokenizer_fetch_markers(wildcards):
    return almanac.fetch_markers(f"tokenizers.{wildcards.tokenizer}")


def tokenizer_mix(wildcards):
    return settings.tokenizers[wildcards.tokenizer].mix


def trained_on_file(wildcards):
    """For a toy tokenizer, list the file that says which texts it was trained on."""
    mix = tokenizer_mix(wildcards)
    return [paths.trained_on(mix)] if mix else []


def sets_in_batch(wildcards):
    return project.batches(wildcards.tokenizer)[wildcards.batch]


def mix_documents(wildcards):
    return budgets.documents(project, wildcards.mix)


def mix_inputs(wildcards):
    """List what a job needs to read a mix: its documents' files, and its other text sets."""
    labels = [each.label for each in mix_documents(wildcards)]
    prepared = budgets.prepared_sources(settings.mixes[wildcards.mix].train)
    return [*almanac.fetch_markers(*labels), *almanac.text_sets(prepared)]


def training_memory(wildcards):
    return BASE_MEMORY_MB + budgets.training_memory_mb(project, wildcards.mix)
