# The default tokenizers on all ten corpora: `almanac run --cores 4 --configfile config/wide.yaml`.
# Where the four archives can't be downloaded, supply each with `almanac fetch NAME --from PATH`.
title: The wide run
description: >-
  The default tokenizers on the corpora that papers use, FLORES-200, NTREX, MGSM and WMT22. It checks
  the default run's figures on other text, including text that was not written in English, and shows
  what has changed since Petrov et al. (2023).
reports: reports/wide
studies: [languages, extensions]
corpora:
  flores200: true
  ntrex: true
  mgsm: true
  wmt22_from_english: true
  wmt22_into_english: true

# Tokens learned from 1,500 lines of news, and those of the default run, each tested on other text.
extensions:
  ntrex:
    languages: [amh, khm, sin, tam]
    held_out: [1501..1997]
    test: [flores200]
  udhr:
    languages: [amh]
    held_out: [21..30]

# Every pair would be over 100,000 rows. These are each maker's successive tokenizers, and switches between makers.
migrations:
  - [r50k_base, cl100k_base]
  - [cl100k_base, o200k_base]
  - [claude3, claude4_7]
  - [llama3, llama4]
  - [mistral_v1, tekken]
  - [claude4_7, o200k_base]
  - [gemma4, o200k_base]
  - [claude4_7, gemma4]

groups:
  eu_official: [bg, cs, da, de, el, en, es, et, fi, fr, ga, hr, hu, it, lt, lv, mt, nl, pl, pt, ro, sk, sl, sv]
  un_official: [ar, zh, en, fr, ru, es]
  india_largest: [hi, bn, mr, te, ta, gu, ur, kn, ml, pa]
