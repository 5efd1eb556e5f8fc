"""What the rules with the wildcard `tokenizer` share."""


def tokenizer_of(wildcards):
    return project.input(f"tokenizers.{wildcards.tokenizer}")


def fetched_tokenizer(wildcards):
    return almanac.fetched(f"tokenizers.{wildcards.tokenizer}")


def sets_of(wildcards):
    return project.batches(wildcards.tokenizer)[wildcards.batch]
