# Every study on a few kilobytes. tests/support/project.py lays out the files that it names.
defaults: false
tokenizers:
  r50k_base: {tiktoken: r50k_base}
  cl100k_base: {tiktoken: cl100k_base}
corpora:
  tickets: {path: tickets.csv, text: body, language: lang, unit: id, reference: en, samples: true}
records:
  orders: {path: orders.json, samples: true}
documents:
  notes: {path: "notes/*.txt"}
translations:
  messages: {corpus: tickets, languages: [en, ja]}
mixes:
  early: {train: [{corpus: tickets, units: [1..8]}], merges: 300, compare: [512]}
evaluations:
  late: {corpus: tickets, units: [9..12], languages: [de, ja]}
models:
  gpt-4-turbo: {provider: openai, tokenizer: cl100k_base}
