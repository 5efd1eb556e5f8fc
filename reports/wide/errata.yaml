# What is known to be wrong in a published run. ../errata.yaml describes the form.
- run: 2026-12-26-7fac7a9a7b62
  note: >-
    The findings rest on the UDHR alone, though the counts are right. That text's Amharic separates words
    with ፡ and not with spaces, which overstates its price: on Gemini its premium is 2.73×, and FLORES-200's
    is 1.94×. Claude's counts are estimates, and outside English they have been checked only on the
    texts that the estimate was built from. Its Burmese from NTREX is in Zawgyi, not Unicode: on Gemini
    its premium is 4.52×, and FLORES-200's is 2.41×. Later runs lead with a typical figure, with its range.
- run: 2026-12-30-f41110423ad1
  note: >-
    Typical tokens, dollars and rankings can contradict the run's own texts, because each tokenizer was
    scaled by its own English. Their ranges are not the lowest and highest text, and nor do changes
    between tokenizers always lie within their texts' range. The premiums and each corpus's counts are
    right. Later runs correct this.
