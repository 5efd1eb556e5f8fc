"""The row classes of the languages study's tables.

Their docstrings and `About` texts are published as the tables' reference in docs/tables.md.
"""

from typing import Annotated

from token_almanac.runs.tables import columns as c
from token_almanac.runs.tables.row import About, Key, table

Languages = Annotated[
    int, About("The number of languages. A language with several translations counts once")
]
MedianPremium = Annotated[float | None, About("The median premium over the languages", "×")]
MedianRatio = Annotated[
    float | None, About("The median `ratio_to_baseline` over the languages", "×")
]
WeightedPremium = Annotated[
    float | None, About("The mean premium, weighted by each language's number of speakers", "×")
]
Low = Annotated[
    float | None,
    About("The low end of the 95% confidence interval. Empty with fewer than 10 units"),
]
High = Annotated[float | None, About("The high end of the 95% confidence interval")]
OtherCorpus = Annotated[str, About("The corpus that `corpus` is compared with")]


@table("languages")
class LanguageRow:
    """One row for each translation in each corpus, on each tokenizer."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    name: c.LanguageName
    script: c.Script
    tokenizer: Key[c.Tokenizer]
    units: Annotated[
        int,
        About(
            "The number of units that both this translation and the reference language have. "
            "Only these are counted"
        ),
    ]
    chars: c.Chars
    bytes: c.Bytes
    tokens: c.Tokens
    reference_tokens: Annotated[
        int, About("The tokens of those units in the reference language", "tokens")
    ]
    premium: c.Premium
    premium_low: Low
    premium_high: High
    chars_per_token: c.CharsPerToken
    unknown_rate: c.UnknownRate
    valid: c.Valid
    preserves_text: c.PreservesText
    estimate: c.Estimate
    iso639_3: c.LanguageCode
    reference: Annotated[str, About("The corpus's label for the reference language")]
    reference_valid: Annotated[bool, About("The same as `valid`, for the reference language")]
    reference_words: Annotated[
        int | None,
        About(
            "The words of those units in the reference language. Empty if it is written "
            "without spaces",
            "words",
        ),
    ]
    reference_chars: Annotated[
        int, About("The length of those units in the reference language", "code points")
    ]
    bytes_per_token: c.BytesPerToken
    tokens_per_word: c.TokensPerWord
    fragment_rate: Annotated[
        float | None, About("The share of tokens that hold only part of a character", "share")
    ]
    baseline_tokens: Annotated[
        int | None,
        About(
            "The tokens of those units in the reference language, on the baseline tokenizer",
            "tokens",
        ),
    ]
    ratio_to_baseline: Annotated[
        float | None,
        About("`tokens` divided by `baseline_tokens`. Use this to compare tokenizers", "×"),
    ]
    standard: Annotated[
        bool, About("True for the one translation that represents its `tag` in this corpus")
    ]
    tag: c.Tag
    corpus_name: Annotated[
        str, About("The translation's name, as the corpus or its label gives it")
    ]
    pooled: Annotated[bool, About("True if this count goes into the typical figure for its `tag`")]
    trained_on: c.TrainedOn

    @property
    def premium_is_valid(self) -> bool:
        """Check that both counts are valid, and the tokenizer wasn't trained on the text."""
        return self.valid and self.reference_valid and not self.trained_on


@table("language_summary")
class LanguageSummaryRow:
    """One row for each tokenizer and set of translations in a corpus.

    Compare tokenizers only on rows with the same `coverage`.
    """

    corpus: Key[c.Corpus]
    coverage: Key[Annotated[str, About("`all`, or a hash that identifies the set of translations")]]
    tokenizer: Key[c.Tokenizer]
    own_coverage: Annotated[
        bool, About("True if the set is all the translations that are valid on this tokenizer")
    ]
    texts: Annotated[int, About("The number of translations in the set")]
    languages: Languages
    median_premium: MedianPremium
    p90_premium: Annotated[float, About("The 90th percentile of the languages' premiums", "×")]
    worst_premium: Annotated[float, About("The highest premium of any translation", "×")]
    worst_language: Annotated[str, About("The label of that translation")]
    gini: Annotated[
        float,
        About(
            "The Gini coefficient of the languages' premiums. It measures inequality, and is "
            "0 if all are equal"
        ),
    ]
    gini_over_texts: Annotated[
        float, About("The same coefficient over translations instead of languages")
    ]
    reference_tokens: Annotated[
        int | None, About("The tokens of the reference language's whole text", "tokens")
    ]
    median_ratio_to_baseline: MedianRatio
    weighted_premium: WeightedPremium
    speakers_covered: Annotated[
        float,
        About(
            "The speakers counted in `weighted_premium`, as a share of all those in Unicode's "
            "locale data (CLDR)",
            "share",
        ),
    ]


@table("scripts")
class Script:
    """One row for each corpus, script (writing system) and tokenizer."""

    corpus: Key[c.Corpus]
    script: Key[c.Script]
    tokenizer: Key[c.Tokenizer]
    texts: Annotated[int, About("The number of translations in this script")]
    valid_texts: Annotated[int, About("How many of them have a valid premium")]
    languages: Languages
    median_premium: MedianPremium
    median_ratio_to_baseline: MedianRatio


@table("language_groups")
class Group:
    """One row for each corpus, tokenizer and group of languages in the config's `groups`."""

    corpus: Key[c.Corpus]
    tokenizer: Key[c.Tokenizer]
    group: Key[Annotated[str, About("The group's name in the config")]]
    languages: Annotated[int, About("The number of the group's languages that were measured")]
    missing: Annotated[
        str,
        About("The group's other languages, which the corpus lacks or which have no valid premium"),
    ]
    median_premium: MedianPremium
    max_premium: Annotated[float | None, About("The highest premium in the group", "×")]
    weighted_premium: WeightedPremium
    median_ratio_to_baseline: MedianRatio
    estimate: c.Estimate


@table("units")
class UnitCost:
    """One row for each unit, translation and tokenizer, for corpora with `per_unit: true`."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    position: Key[
        Annotated[int, About("The unit's position in the reference language, starting from 1")]
    ]
    unit: Annotated[
        str, About("The unit's id if the corpus has `samples: true`, or else its position")
    ]
    chars: c.Chars
    tokens: c.Tokens
    reference_tokens: Annotated[int, About("The unit's tokens in the reference language", "tokens")]
    valid: c.Valid
    estimate: c.Estimate
    tag: c.Tag


@table("migration")
class Migration:
    """One row for each translation and pair of tokenizers, with the change in tokens from
    switching.

    Each pair appears once, in alphabetical order. To reverse a change c, or an end of its interval,
    use 1 / (1 + c) − 1.
    """

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    from_tokenizer: Key[Annotated[str, About("The tokenizer that you switch from")]]
    to_tokenizer: Key[Annotated[str, About("The tokenizer that you switch to")]]
    from_tokens: Annotated[int, About("The text's tokens on `from_tokenizer`", "tokens")]
    to_tokens: Annotated[int, About("The text's tokens on `to_tokenizer`", "tokens")]
    change: Annotated[float | None, About("`to_tokens` divided by `from_tokens`, minus 1", "share")]
    change_low: Low
    change_high: High
    valid: Annotated[bool, About("True if the count is valid on both tokenizers")]
    tag: c.Tag
    trained_on: c.TrainedOn


@table("agreement")
class Agreement:
    """One row for each language that two corpora share, on each tokenizer.

    It uses the `standard` translation in each corpus.
    """

    corpus: Key[c.Corpus]
    other_corpus: Key[OtherCorpus]
    tokenizer: Key[c.Tokenizer]
    iso639_3: Key[c.LanguageCode]
    script: Key[c.Script]
    name: c.LanguageName
    premium: Annotated[float, About("The premium in `corpus`", "×")]
    other_premium: Annotated[float, About("The premium in `other_corpus`", "×")]
    language: Annotated[str, About("The translation's label in `corpus`")]
    other_language: Annotated[str, About("The translation's label in `other_corpus`")]
    tag: c.Tag


@table("agreement_summary")
class AgreementSummary:
    """One row for each pair of corpora and tokenizer, with how well their premiums agree."""

    corpus: Key[c.Corpus]
    other_corpus: Key[OtherCorpus]
    tokenizer: Key[c.Tokenizer]
    languages: Annotated[int, About("The number of languages that both corpora have")]
    spearman: Annotated[
        float | None, About("Spearman's rank correlation between the two corpora's premiums")
    ]
    median_gap: Annotated[
        float,
        About(
            "The median over the languages of the larger premium divided by the smaller, minus 1",
            "share",
        ),
    ]


@table("exclusions")
class ExclusionRow:
    """One row for each translation and reason that some of its units were left out."""

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    excluded: Annotated[bool, About("True if the whole translation was left out")]
    reason: Key[Annotated[str, About("Why the units were left out")]]
    units: Annotated[int, About("The number of units left out")]
    tag: Annotated[
        str, About("The language's BCP 47 tag. Empty if the whole translation was left out")
    ]


@table("typical")
class Typical:
    """One row for each language and tokenizer, averaged over the pooled corpora that have a valid
    count of it.
    """

    tag: Key[c.Tag]
    name: c.LanguageName
    tokenizer: Key[c.Tokenizer]
    corpora: c.Corpora
    premium: Annotated[float, About("The geometric mean of the corpora's premiums", "×")]
    premium_min: Annotated[
        float, About("The lowest corpus's premium. This range is not a confidence interval", "×")
    ]
    premium_max: Annotated[float, About("The highest corpus's premium", "×")]
    ratio_to_baseline: Annotated[
        float | None, About("The geometric mean of the corpora's `ratio_to_baseline`", "×")
    ]
    estimate: c.Estimate
    ratio_min: Annotated[float | None, About("The lowest corpus's `ratio_to_baseline`", "×")]
    ratio_max: Annotated[float | None, About("The highest corpus's `ratio_to_baseline`", "×")]
    tokens_per_million_words: Annotated[
        int | None, About("`ratio_to_baseline` times `baseline_tokens`", "tokens")
    ]
    preserves_text: c.PreservesText
    iso639_3: c.LanguageCode
    script: c.Script
    reference: Annotated[str, About("The tag of the reference language")]
    corpus_names: Annotated[str, About("The names of the corpora that are averaged")]
    single_error: Annotated[
        float | None,
        About(
            "For a language with only one corpus: that corpus's median error, measured on the "
            "languages that other corpora have too",
            "share",
        ),
    ]
    single_error_p90: Annotated[float | None, About("The 90th percentile of that error", "share")]
    tokens_min: Annotated[int | None, About("`ratio_min` times `baseline_tokens`", "tokens")]
    tokens_max: Annotated[int | None, About("`ratio_max` times `baseline_tokens`", "tokens")]
    reference_tokens: Annotated[
        int | None,
        About(
            "The tokens of the reference language for the same content, on the scale of "
            "`tokens_per_million_words`",
            "tokens",
        ),
    ]
    baseline_tokens: Annotated[
        int | None,
        About(
            "The tokens for a million words of the reference language on the baseline "
            "tokenizer. It is the same in every row",
            "tokens",
        ),
    ]
    complete: Annotated[
        bool,
        About(
            "True if the tokenizer has a valid count in all of the language's corpora. Other "
            "rows are never ranked"
        ),
    ]


@table("typical_summary")
class TypicalSummary:
    """One row for each tokenizer and set of languages, which summarizes typical.csv."""

    tokenizer: Key[c.Tokenizer]
    min_corpora: Key[
        Annotated[int, About("The set is the languages in at least this many pooled corpora")]
    ]
    languages: Languages
    complete: Annotated[
        bool,
        About(
            "True if the tokenizer can count every pooled translation in the set. Other rows "
            "are never ranked"
        ),
    ]
    median_premium: MedianPremium
    median_premium_min: Annotated[
        float | None, About("The median of the languages' `premium_min`", "×")
    ]
    median_premium_max: Annotated[
        float | None, About("The median of the languages' `premium_max`", "×")
    ]
    p90_premium: Annotated[float, About("The 90th percentile of the languages' premiums", "×")]
    worst_premium: Annotated[float, About("The highest typical premium", "×")]
    worst_tag: Annotated[str, About("The tag of the language with that premium")]
    median_ratio_to_baseline: MedianRatio
    estimate: c.Estimate


@table("typical_checks")
class TypicalCheck:
    """One row for each corpus, tokenizer and set of languages.

    It tests how well the typical premiums of the other pooled corpora predict this corpus's
    premiums.
    """

    corpus: Key[c.Corpus]
    tokenizer: Key[c.Tokenizer]
    min_others: Key[
        Annotated[int, About("The set is the languages in at least this many other corpora")]
    ]
    languages: Annotated[
        int, About("The number of languages predicted, not counting the reference language")
    ]
    median_error: Annotated[
        float,
        About(
            "The median absolute error of the prediction, as a share of the measured premium",
            "share",
        ),
    ]
    p90_error: Annotated[float, About("The 90th percentile of that error", "share")]
    median_gap: Annotated[
        float,
        About("The median of the measured premium divided by the prediction, minus 1", "share"),
    ]
    within_range: Annotated[
        float,
        About("The share of measured premiums that lie within the other corpora's range", "share"),
    ]
    estimate: c.Estimate
    pooled: Annotated[
        bool, About("True if this corpus is one of those that go into the typical figures")
    ]


@table("odd_texts")
class OddText:
    """One row for each outlier: a pooled translation whose premium is far from the same language's
    in every other corpus.
    """

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    tag: c.Tag
    name: c.LanguageName
    premium: c.Premium
    others: Annotated[int, About("The number of other corpora that have the language")]
    others_premium: Annotated[
        float, About("The geometric mean of the language's premiums in those corpora", "×")
    ]
    gap: Annotated[float, About("`premium` divided by `others_premium`, minus 1", "share")]
    cause: Annotated[
        str, About("How its writing differs from the other corpora's, if a simple check can tell")
    ]
    estimate: c.Estimate


@table("published_premiums")
class PublishedPremium:
    """One row for each premium that others have published for a corpus and tokenizer of this run,
    beside this run's.
    """

    corpus: Key[c.Corpus]
    language: Key[c.Language]
    tokenizer: Key[c.Tokenizer]
    tag: c.Tag
    name: c.LanguageName
    published_premium: Annotated[
        float, About("The premium computed from the published token counts", "×")
    ]
    premium: c.Premium
    gap: Annotated[float, About("`premium` divided by `published_premium`, minus 1", "share")]
    source: Annotated[str, About("Who published it")]
    url: Annotated[str, About("The URL of the published counts")]
