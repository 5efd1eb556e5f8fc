# What is known to be wrong in a published run. Its page, the index and `almanac cite` show each note.
# `run` is the run's id, or a prefix of its id or digest. Start a note with what is wrong, since a
# page shows only its first line until it is opened.
#
# - run: 2026-01-31-0123456789ab
#   note: >-
#     What is wrong, and which run corrects it.
- run: 2026-12-25-d9c71155be92
  note: >-
    Several summaries are wrong, though the token counts are right. The "95%" intervals cover about 92%
    at 30 units. Tokenizers are ranked by premium, which flatters one that is bad at English.
    agreement.csv blends dialects into some languages, so French has 1.73× in udhr where standard French
    has 1.32×. format_crossovers.csv leaves out pairs that tie at the smallest size. Claim a16 was
    measured on one data set, and differs on all four flat ones. claims.csv doesn't tell figures from
    orderings, arithmetic and inputs inferred from the answer, which the page now counts apart, and its
    causes for differences are mostly guesses. The planner lets gpt-5 take input past its limit. Later
    runs correct these.
- run: 2026-12-25-d9c71155be92
  note: >-
    Two findings don't hold on other text. YAML costs more than compact JSON only for data like its
    seven sets: on records of source files, YAML takes 0.90× the tokens on o200k_base. Its Amharic is the
    UDHR's alone, which separates words with ፡ and not with spaces: 6.73× English on o200k_base, where
    FLORES-200 gives 5.78× and NTREX 5.62×. Later runs give each finding's range.
- run: 2026-12-26-49929a5c1019
  note: >-
    Two findings don't hold on other text. "65 tokens would halve Amharic's premium" is true only of
    the UDHR's text, which separates words with ፡ and not with spaces: the same tokens save 27% on
    FLORES-200 and on NTREX. That text also overstates Amharic's price: on Gemini its premium is 2.73×,
    and FLORES-200's is 1.94×. "YAML costs more than compact JSON" holds only for data like its seven
    sets: on records of source files, YAML takes 0.90× the tokens on o200k_base, and Claude 4.7 to 5
    reverses the finding on penguins and currencies. Claude's counts are estimates, and outside English
    they have been checked only on the texts that the estimate was built from. Later runs lead with a
    typical figure over five corpora, with its range.
- run: 2026-12-29-f6676d24374d
  note: >-
    Typical tokens, dollars and rankings can contradict the run's own texts, because each tokenizer was
    scaled by its own English. From GPT-5 to Claude, Tamil's typical change is +133%, but its texts give
    +141% and +142%. The ranges are not those of the texts: Japanese on Claude Opus 5 has $12.63 to
    $13.53, but its texts cost $11.44 to $15.47, or $12.29 to $14.38 on one common scale. The premiums
    and each corpus's counts are right. Later runs correct this.
- run: 2026-12-25-d9c71155be92
  note: &toys >-
    Two conclusions from the toy tokenizers are wrong. Hindi and Tamil level off early because of
    cl100k_base's pre-tokenizer pattern, which splits them at vowel signs: at 32,000 merges on the
    multilingual mix, Hindi's premium is 2.01× with that pattern and 1.42× with o200k_base's. And the
    algorithms are not compared fairly, since Unigram was trained on differently split words, and neither
    it nor WordPiece fell back to bytes. Later runs correct both.
- run: 2026-12-26-49929a5c1019
  note: *toys
- run: 2026-12-29-f6676d24374d
  note: *toys
