# The inputs of the published examples that a run works through again. data/claims.yaml credits them.

# Words and their counts, in the order first seen. `unseen` words are encoded but not trained on.
bpe:
  cache:
    settings: {end_marker: "</w>", ties: first-seen}
    merges: 100
    words: {
      The: 2, cache: 1, stores: 1, the: 4, prefix: 3, is: 1, cached: 2, part: 1, Caching: 1,
      makes: 1, next: 1, request: 3, cheaper: 1, A: 1, costs: 1, less: 1, than: 1, an: 1, uncached: 1
    }
    unseen: [prefixes, recache]
  login:
    settings: {ties: first-seen}
    merges: 4
    words: {login: 3, logout: 2}
  rate:
    settings: {end_marker: _, ties: sorts-first}
    merges: 6
    words: {rate: 5, rates: 2, late: 3, later: 2, eat: 4}
    unseen: [rated]
  representation:
    settings: {ties: first-seen, min_count: 2}
    merges: 100
    words: {representation: 1, retention: 1, repression: 1}

# The second to fourth probabilities are inferred from the article's other figures.
sampling:
  probabilities: [0.731, 0.121, 0.081, 0.045, 0.022]
  rules: [unchanged, greedy, temperature 0.5, temperature 2, top-k 2, top-p 0.9]

incidents:
  - {id: 4821, service: auth-api, severity: sev2, open: true, latency_p95: 812.4}
  - {id: 4822, service: billing-api, severity: sev3, open: false, latency_p95: 204.1}
incident_query:
  query: {service: auth-api, window: 24h}
  tags: [auth, regression]

services:
  seed: 20261025
  service: [checkout, payments, search, auth, catalog, ledger]
  status: [healthy, degraded, down]
