"""The row classes of the languages study's tables.

Their docstrings and `About` texts are published as the tables' reference in docs/tables.md.
"""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

Languages = Annotated[int, About("The languages; one with several texts counts once")]
MedianPremium = Annotated[float | None, About("The median premium over the languages", "×")]
MedianRatio = Annotated[float | None, About("The median `ratio_to_baseline` over them", "×")]
WeightedPremium = Annotated[float | None, About("The mean premium, weighted by speakers", "×")]
Low = Annotated[float | None, About("The low end of its 95% interval; empty below 10 units")]
High = Annotated[float | None, About("The high end")]
OtherCorpus = Annotated[str, About("The corpus that it is compared with")]


@table("languages")
class LanguageRow:
    """A text on a tokenizer."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    name: c.LanguageName
    script: c.Script
    tokenizer: Key[c.Tokenizer]
    units: Annotated[int, About("The units that the text shares with the reference")]
    chars: c.Chars
    bytes: c.Bytes
    tokens: c.Tokens
    reference_tokens: Annotated[int, About("What the reference takes on those units", "tokens")]
    premium: c.Premium
    premium_low: Low
    premium_high: High
    chars_per_token: c.CharsPerToken
    unknown_rate: c.UnknownRate
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    iso639_3: c.LanguageCode
    reference: Annotated[str, About("The label of the reference's text")]
    reference_valid: Annotated[bool, About("As `valid`, for the reference")]
    reference_words: Annotated[int | None, About("Empty if it has no spaces", "words")]
    reference_chars: Annotated[int, About("The reference's length on those units", "code points")]
    bytes_per_token: c.BytesPerToken
    tokens_per_word: c.TokensPerWord
    fragment_rate: Annotated[float | None, About("Tokens that hold part of a character", "share")]
    baseline_tokens: Annotated[
        int | None, About("What the reference takes on the baseline, on the same units", "tokens")
    ]
    ratio_to_baseline: Annotated[float | None, About("`tokens` over `baseline_tokens`", "×")]
    standard: Annotated[bool, About("This text stands for its `tag` in the corpus")]
    tag: c.Tag
    corpus_name: Annotated[str, About("The name that the corpus, or its label, gives the text")]
    pooled: Annotated[bool, About("This count is behind the typical figure for its `tag`")]
    trained_on: c.TrainedOn

    @property
    def premium_is_valid(self) -> bool:
        """Neither the text nor the reference was lost to the unknown token, or trained on."""
        return self.valid and self.reference_valid and not self.trained_on


@table("language_summary")
class LanguageSummaryRow:
    """A tokenizer over one set of a corpus's texts."""

    corpus: Key[c.Corpus]
    coverage: Key[Annotated[str, About("`all`, or a hash that names the set of texts")]]
    tokenizer: Key[c.Tokenizer]
    own_coverage: Annotated[bool, About("The set is all of this tokenizer's valid texts")]
    texts: Annotated[int, About("The texts in the set")]
    languages: Languages
    median_premium: MedianPremium
    p90_premium: Annotated[float, About("The 90th percentile over the languages", "×")]
    worst_premium: Annotated[float, About("The highest of any text", "×")]
    worst_language: Annotated[str, About("That text's label")]
    gini: Annotated[float, About("The Gini coefficient of the languages' premiums")]
    gini_over_texts: Annotated[float, About("The same, with each text counted")]
    reference_tokens: Annotated[int | None, About("What the whole reference takes", "tokens")]
    median_ratio_to_baseline: MedianRatio
    weighted_premium: WeightedPremium
    speakers_covered: Annotated[float, About("The speakers behind that, of all in CLDR", "share")]


@table("scripts")
class Script:
    """A script on a tokenizer."""

    corpus: Key[c.Corpus]
    script: Key[c.Script]
    tokenizer: Key[c.Tokenizer]
    texts: Annotated[int, About("The texts in this script")]
    valid_texts: Annotated[int, About("Those with a valid premium")]
    languages: Languages
    median_premium: MedianPremium
    median_ratio_to_baseline: MedianRatio


@table("language_groups")
class Group:
    """One of the config's `groups` of languages, on a tokenizer."""

    corpus: Key[c.Corpus]
    tokenizer: Key[c.Tokenizer]
    group: Key[Annotated[str, About("The group's name in the config")]]
    languages: Annotated[int, About("Its members that the figures rest on")]
    missing: Annotated[
        str, About("The others: the corpus lacks them, or they have no valid premium")
    ]
    median_premium: MedianPremium
    max_premium: Annotated[float | None, About("The highest of them", "×")]
    weighted_premium: WeightedPremium
    median_ratio_to_baseline: MedianRatio
    estimate: c.Estimate


@table("units")
class UnitCost:
    """A unit of a corpus that has `per_unit: true`, in a language, on a tokenizer."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    position: Key[Annotated[int, About("Its place among the reference's units, from 1")]]
    unit: Annotated[str, About("Its id if the entry allows samples, or else its position")]
    chars: c.Chars
    tokens: c.Tokens
    reference_tokens: Annotated[int, About("What the reference's side takes", "tokens")]
    valid: c.Valid
    estimate: c.Estimate
    tag: c.Tag


@table("migration")
class Migration:
    """A text between two tokenizers, in alphabetical order. The reverse of a change c is
    1 / (1 + c) − 1, for the interval too."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    from_tokenizer: Key[Annotated[str, About("The tokenizer that is left")]]
    to_tokenizer: Key[Annotated[str, About("The one that is taken up")]]
    from_tokens: Annotated[int, About("What the text takes on the first", "tokens")]
    to_tokens: Annotated[int, About("What it takes on the second", "tokens")]
    change: Annotated[float | None, About("`to_tokens` over `from_tokens`, less 1", "share")]
    change_low: Low
    change_high: High
    valid: Annotated[bool, About("The text is valid on both")]
    tag: c.Tag
    trained_on: c.TrainedOn


@table("agreement")
class Agreement:
    """A language that two corpora have, on its standard text in each."""

    corpus: Key[c.Corpus]
    other_corpus: Key[OtherCorpus]
    tokenizer: Key[c.Tokenizer]
    iso639_3: Key[c.LanguageCode]
    script: Key[c.Script]
    name: c.LanguageName
    premium: Annotated[float, About("In `corpus`", "×")]
    other_premium: Annotated[float, About("In `other_corpus`", "×")]
    language: Annotated[str, About("The label of its text in `corpus`")]
    other_language: Annotated[str, About("And in `other_corpus`")]
    tag: c.Tag


@table("agreement_summary")
class AgreementSummary:
    """Two corpora on a tokenizer."""

    corpus: Key[c.Corpus]
    other_corpus: Key[OtherCorpus]
    tokenizer: Key[c.Tokenizer]
    languages: Annotated[int, About("The languages that both have")]
    spearman: Annotated[float | None, About("The rank correlation of their premiums")]
    median_gap: Annotated[float, About("The larger premium over the smaller, less 1", "share")]


@table("exclusions")
class ExclusionRow:
    """Units that were dropped from a text, and why."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    excluded: Annotated[bool, About("The whole text was dropped")]
    reason: Key[Annotated[str, About("Why")]]
    units: Annotated[int, About("How many")]
    tag: Annotated[str, About("Its BCP 47 tag; empty if the whole text was dropped")]


@table("typical")
class Typical:
    """A language on a tokenizer, over the pooled corpora that have a valid count of it."""

    tag: Key[c.Tag]
    name: c.LanguageName
    tokenizer: Key[c.Tokenizer]
    corpora: c.Corpora
    premium: Annotated[float, About("The geometric mean of the corpora's premiums", "×")]
    premium_min: Annotated[float, About("The lowest of them; this is no confidence interval", "×")]
    premium_max: Annotated[float, About("The highest of them", "×")]
    ratio_to_baseline: Annotated[
        float | None, About("The geometric mean of the corpora's `ratio_to_baseline`", "×")
    ]
    estimate: c.Estimate
    ratio_min: Annotated[float | None, About("The lowest of them", "×")]
    ratio_max: Annotated[float | None, About("The highest of them", "×")]
    tokens_per_million_words: Annotated[
        int | None, About("`ratio_to_baseline` times `baseline_tokens`", "tokens")
    ]
    preserves_text: c.PreservesText
    iso639_3: c.LanguageCode
    script: c.Script
    reference: Annotated[str, About("The tag of the reference")]
    corpus_names: Annotated[str, About("The corpora's names")]
    single_error: Annotated[
        float | None,
        About("With one corpus: its median error, on languages that others have too", "share"),
    ]
    single_error_p90: Annotated[float | None, About("The 90th percentile of that error", "share")]
    tokens_min: Annotated[int | None, About("`ratio_min` times `baseline_tokens`", "tokens")]
    tokens_max: Annotated[int | None, About("`ratio_max` times `baseline_tokens`", "tokens")]
    reference_tokens: Annotated[
        int | None, About("The reference on the same texts and the same scale", "tokens")
    ]
    baseline_tokens: Annotated[
        int | None,
        About("A million words of the reference on the baseline; the same in every row", "tokens"),
    ]
    complete: Annotated[bool, About("It has all the language's corpora; if not, never ranked")]


@table("typical_summary")
class TypicalSummary:
    """A tokenizer's typical figures, over the languages that enough pooled corpora have."""

    tokenizer: Key[c.Tokenizer]
    min_corpora: Key[Annotated[int, About("The set: languages in at least this many corpora")]]
    languages: Languages
    complete: Annotated[bool, About("No pooled text of the set is lost; if one is, never ranked")]
    median_premium: MedianPremium
    median_premium_min: Annotated[float | None, About("The median of their `premium_min`", "×")]
    median_premium_max: Annotated[float | None, About("The median of their `premium_max`", "×")]
    p90_premium: Annotated[float, About("The 90th percentile over the languages", "×")]
    worst_premium: Annotated[float, About("The highest typical premium", "×")]
    worst_tag: Annotated[str, About("Its tag")]
    median_ratio_to_baseline: MedianRatio
    estimate: c.Estimate


@table("typical_checks")
class TypicalCheck:
    """A corpus's premiums, predicted by the typical premium of the other pooled corpora."""

    corpus: Key[c.Corpus]
    tokenizer: Key[c.Tokenizer]
    min_others: Key[Annotated[int, About("Only languages in at least this many other corpora")]]
    languages: Annotated[int, About("The languages predicted; the reference is not one")]
    median_error: Annotated[float, About("The prediction's distance, over the premium", "share")]
    p90_error: Annotated[float, About("The 90th percentile of that", "share")]
    median_gap: Annotated[float, About("The premium over the prediction, less 1", "share")]
    within_range: Annotated[float, About("Premiums that lie in the others' range", "share")]
    estimate: c.Estimate
    pooled: Annotated[bool, About("The corpus is one of those behind the typical figures")]


@table("odd_texts")
class OddText:
    """A pooled text whose premium lies far from that of every other corpus."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    tag: c.Tag
    name: c.LanguageName
    premium: c.Premium
    others: Annotated[int, About("The other corpora that have the language")]
    others_premium: Annotated[float, About("The geometric mean of their premiums", "×")]
    gap: Annotated[float, About("`premium` over `others_premium`, less 1", "share")]
    cause: Annotated[str, About("How its writing differs from theirs, if a simple check can tell")]
    estimate: c.Estimate


@table("published_premiums")
class PublishedPremium:
    """A premium that others published for a corpus and tokenizer of this run, beside ours."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    tag: c.Tag
    name: c.LanguageName
    published_premium: Annotated[float, About("Their premium, from their token counts", "×")]
    premium: c.Premium
    gap: Annotated[float, About("`premium` over `published_premium`, less 1", "share")]
    source: Annotated[str, About("Who published it")]
    url: Annotated[str, About("Where")]
