# What new tokens would do for eleven expensive languages, learned from 1,500 lines of news and
# measured on the other 497. docs/training.md explains the keys. Any corpus of yours works the same way.
defaults: false
studies: [extensions]
tokenizers: {o200k_base: true, llama4: true}
corpora: {ntrex: true}
extensions:
  ntrex:
    languages: [amh, tir, lao, khm, bod, dzo, div, sin, pan, tam, yor]
    held_out: [1501..1997]
    merges: 2000
