"""Functions of the wildcards, for the rules that have a `tokenizer` wildcard."""


def tokenizer_input(wildcards):
    return project.input(f"tokenizers.{wildcards.tokenizer}")


def tokenizer_fetch_markers(wildcards):
    return almanac.fetch_markers(f"tokenizers.{wildcards.tokenizer}")


def sets_in_batch(wildcards):
    return project.batches(wildcards.tokenizer)[wildcards.batch]
