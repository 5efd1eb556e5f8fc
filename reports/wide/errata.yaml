# What is known to be wrong in a published run. ../errata.yaml describes the form.
- run: 2026-12-26-7fac7a9a7b62
  note: >-
    Its counts are right, but its findings rest on the UDHR alone. That text's Amharic parts words with
    ፡ and not with spaces, which overstates its price: on Gemini its premium is 2.73×, and FLORES-200's
    is 1.94×. Claude's counts are estimates, and outside English they have been checked only on the
    texts that the estimate was built from. Its Burmese from NTREX is in Zawgyi, not Unicode: on Gemini
    its premium is 4.52×, and FLORES-200's is 2.41×. Later runs lead with a typical figure, with its range.
