# What is known to be wrong in a published run. Its page, the index and `almanac cite` show each note.
# `run` is the run's id, or a prefix of its id or digest.
#
# - run: 2026-01-31-0123456789ab
#   note: >-
#     What is wrong, and which run corrects it.
- run: 2026-12-25-d9c71155be92
  note: >-
    Its token counts are right, but these results are not, and later runs correct them. Its "95%"
    intervals are too narrow: they cover about 92% at 30 units. It ranks tokenizers by premium, which
    flatters one that is bad at English. agreement.csv blends dialects and older spellings into some
    languages, so French has 1.73× in udhr where standard French has 1.32×. format_crossovers.csv
    leaves out pairs that tie at the smallest size. Claim a16 was measured on one data set, and differs
    on all four flat ones. The count of claims that reproduce includes orderings, arithmetic, and inputs
    inferred from the answer, and the causes given for differences were mostly guesses. Its planner
    lets gpt-5 take input up to its window, past the limit on input.
- run: 2026-12-25-d9c71155be92
  note: >-
    Its YAML counts are right, but the finding that YAML costs more than compact JSON holds only for
    data like its seven sets, of short cells or nested payloads. On records of source files, written as
    blocks, YAML takes 0.90× the tokens on o200k_base. Its figures for Amharic are of the UDHR's
    text alone, which parts words with ፡ and not with spaces: 6.73× English on o200k_base, where
    FLORES-200 gives 5.78× and NTREX 5.62×. Later runs give each finding's range.
- run: 2026-12-26-49929a5c1019
  note: >-
    Its counts are right, but two findings don't hold on other text. "65 tokens would halve Amharic's
    premium" is true only of the UDHR's text, which parts words with ፡ and not with spaces: the same
    tokens save 27% on FLORES-200 and on NTREX. That text also overstates Amharic's price: on
    Gemini its premium is 2.73×, and FLORES-200's is 1.94×. "YAML costs more than compact JSON" holds
    only for data like its seven sets: on records of source files, written as blocks, YAML takes 0.90×
    the tokens on o200k_base, and Claude 4.7 to 5 reverses the finding on penguins and currencies.
    Claude's counts are estimates, and outside English they have been checked only on the texts that
    the estimate was built from. Later runs lead with a typical figure over five corpora, with its range.
