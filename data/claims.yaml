# Published claims, each tied to a measurement in studies/claims/measurements.py. A claim's id starts
# with the letter of its source. `published` is a number, a range, an ordering or exact text. `each`
# gives several claims that differ in the measurement's last argument. `cause` is shown only where
# the computed verdict is not `reproduced`, and is called a guess unless its `check`, a second
# measurement, gives the published figure. `kind` marks a claim that tests no tokenizer: `arithmetic`,
# or `inferred` where the inputs were worked back from the answer. Unless stated, tokens are o200k_base's.

# A source has an `author`, a `date` and a `url` only where its own text gives one. None names an author.
sources:
  a: {title: "Tokens, and Why They Are the Unit of Everything"}
  b: {title: "An untitled primer on tokenization, with a login and logout example", date: "2026-10"}
  c:
    title: What a Token Actually Is, and Why a UUID Costs 24 of Them
    url: https://github.com/ajinb/tokens-from-scratch # its code
  d: {title: "Language models, tokens and sampling"}
  e: {title: "An untitled essay on tokens and words, with a three-word example", date: "2026-08-29"}

claims:
  a01-merges:
    claim: The first 20 merges of the 28-word example, with their counts
    published: >-
      h+e 11, he+</w> 7, r+e 7, a+c 5, s+t 5, s+</w> 5, c+ac 4, t+he</w> 4, p+re 3, pre+f 3,
      pref+i 3, prefi+x 3, prefix+</w> 3, cac+he 3, cache+d 3, cached+</w> 3, re+q 3, req+u 3,
      requ+e 3, reque+st 3
    measure: [merge_list, cache, 20]
    method: Training starts from characters, with a marker at the end of each word. A tie goes to the pair seen first.
  a02-pieces:
    claim: The tokens of "{}" after 20 merges
    measure: [word_pieces, cache, 20]
    each:
      the: the</w>
      The: T he</w>
      prefix: prefix</w>
      cached: cached</w>
      request: request </w>
      cache: cac he</w>
      uncached: u n cached</w>
      Caching: C ac h i n g </w>
      prefixes: prefix e s</w>
      recache: re cac he</w>
  a03-cost:
    claim: Tokens in the 28 words after {} merges
    measure: [corpus_cost, cache]
    each: {0: "161", 20: "77", 63: "28"}
  a04-last-merge:
    claim: Merges until no pair is left
    published: "63"
    measure: [merges_achieved, cache]
  a05-shadowed:
    claim: The merge from which "cache" is one token
    published: "26"
    measure: [whole_from_merge, cache, cache]
  a06-pangram:
    claim: Tokens in the quick brown fox pangram
    published: "10"
    measure: [tokens, The quick brown fox jumps over the lazy dog.]
  a07-camel-case:
    claim: Tokens in getUserById
    published: "4"
    measure: [tokens, getUserById]
  a08-signature:
    claim: Tokens in the signature of get_user_by_id, roughly
    published: "14"
    measure: [tokens, "def get_user_by_id(user_id: int) -> User:"]
    cause: o200k_base has "(user" as one token, where the article shows two.
    check: [pieces_apart, "def get_user_by_id(user_id: int) -> User:", (user]
  a09-flat:
    claim: Characters in two flat records as {}
    measure: [incident_chars, flat, 2]
    each: {json_indented: "244", toml: "193", yaml: "167", csv: "100", toon: "119"}
    method: TOML and TOON alone have an "incidents" wrapper, as in the article.
  a10-nested:
    claim: Characters in two nested records as {}
    measure: [incident_chars, nested, 2]
    each: {json_indented: "343", yaml: "222", toon: "156", csv: "165"}
    method: YAML has indented sequences, and CSV repeats the wrapper on each row, as in the article.
    cause: &quotes The article quotes the tags cell; minimal quoting saves two characters a row.
    check: [quoted_chars, nested, 2]
  a11-flat-fifty:
    claim: Characters in fifty flat records as {}
    measure: [incident_chars, flat, 50]
    each: {toon: "1752", csv: "1636"}
  a12-nested-fifty:
    claim: Characters in fifty nested records as {}
    measure: [incident_chars, nested, 50]
    each: {toon: "1285", csv: "2685"}
    cause: *quotes
    check: [quoted_chars, nested, 50]
  a13-nested-tokens:
    claim: Tokens in two nested records as {}
    measure: [incident_tokens, nested, 2]
    each: {csv: "61", toon: "66"}
    cause: *quotes
  a14-toon-at-fifty:
    claim: At fifty nested records, TOON takes fewer tokens than flattened CSV
    published: toon < csv
    measure: [incident_order, [toon, csv], 50, nested]
  a15-json-and-yaml:
    claim: Compact JSON takes fewer tokens than YAML for fifty {} records
    measure: [incident_order, [json_compact, yaml], 50]
    each: {flat: json_compact < yaml, nested: json_compact < yaml}
  a16-toon-over-csv:
    claim: How much more TOON costs than CSV on flat data, in %
    published: 5 to 10
    measure: [record_overhead, [employment, airports, currencies, penguins], toon, csv]
    method: The total over our four flat data sets, each at its largest size.
    cause: The overhead is about a token a row, so its share falls as rows grow longer.
  a17-toon-uneven:
    claim: On records that are not uniform, compact JSON takes fewer tokens than TOON
    published: json_compact < toon
    measure: [record_order, [countries, earthquakes, webhooks, api_replies], [json_compact, toon]]
    method: The total over our four nested or irregular data sets, each at its largest size.
  a18-line-of-code:
    claim: Tokens in a line of code, as a rule of thumb
    published: "10"
    measure: [tokens_per_line, [python, javascript, css, html, java, c, cpp]]
    method: The article names no input, so we used all our code, with its blank lines, except the minified JavaScript and the lock file.
    cause: The rate depends on the language and its style, and blank lines lower it.
  a19-json-200-kb:
    claim: Tokens in 200 KB of JSON, as a rule of thumb
    published: "65000"
    measure: [json_tokens_per_200_kb, [employment, airports, currencies, countries, penguins, earthquakes, webhooks, api_replies, paragraphs, source_files]]
    method: The article names no input, so we used our ten data sets as indented JSON, each at its largest size.
    cause: The rate depends on the data, and most of these bytes are the webhooks.
  a20-case:
    claim: The tokens of "The" and "the"
    published: different
    measure: [same_tokens, The, the]

  b01-merges:
    claim: The four merges of login and logout, with their counts
    published: l+o 5, lo+g 5, log+i 3, logi+n 3
    measure: [merge_list, login, 4]
    method: Training starts from characters, with no marker at the end of a word. A tie goes to the pair seen first.
  b02-pieces:
    claim: The tokens of "{}" after four merges
    measure: [word_pieces, login, 4]
    each: {login: login, logout: log o u t}
  b03-vocabulary:
    claim: The size of GPT-2's vocabulary
    published: "50257"
    measure: [vocabulary_size, r50k_base]
    method: &n_vocab This is tiktoken's n_vocab, which includes special tokens and unused ids.
  b04-words-per-token:
    claim: English words in a token, as a rule of thumb
    published: "0.75"
    measure: [units_per_token, [speeches], word]
    method: The article names no input, so we used our English speeches.
    cause: The rate depends on the text and the tokenizer, and these speeches use common words.
  b05-leading-space:
    claim: The tokens of "strawberry" with and without a space before it
    published: different
    measure: [same_tokens, strawberry, " strawberry"]
    method: Two of the other articles make the same point.
  b06-cost:
    claim: Dollars for {} of 3,000 tokens in at $3 and 500 out at $15 a million
    kind: arithmetic
    measure: [dollars, [[3000, 3], [500, 15]]]
    each: {1: "0.0165", 20: "0.33"}
    names: {1: one step, 20: twenty steps}

  c01-formats:
    claim: Tokens in 200 records as {}
    measure: [service_tokens]
    each: {xml: "9047", json_indented: "9043", yaml: "6575", json_compact: "5243", markdown: "3399", csv: "2608"}
    method: The article's seeded records and layout, with padded XML and Markdown and a final newline in YAML and CSV.
  c02-identifiers:
    claim: Tokens in one {}
    measure: [identifier_tokens]
    each: {base64: "44.8", sha256: "37.8", uuid4: "23.8", timestamp: "16.0", ipv4: "8.0", alias: "3.0"}
    names:
      base64: base64 string of 48 bytes
      sha256: SHA-256 in hex
      uuid4: UUIDv4
      timestamp: ISO timestamp with milliseconds
      ipv4: IPv4 address
      alias: alias such as t17
    method: One per line, so each includes its newline.
    cause: The article's ids are a different random sample.
  c03-cl100k:
    claim: Characters per token in {} on cl100k_base
    measure: [chars_per_token, cl100k_base]
    each: {eng: "5.19", spa: "3.95", deu_1996: "3.57", rus: "2.25", arb: "1.44", kor: "1.04", cmn_hans: "1.00", hin: "1.02", jpn: "0.90", tam: "0.73"}
    names: &languages
      eng: English
      spa: Spanish
      deu_1996: German
      rus: Russian
      arb: Arabic
      kor: Korean
      cmn_hans: Chinese
      hin: Hindi
      jpn: Japanese
      tam: Tamil
    method: &first_10_kb The first 10 KB of the UDHR's articles.
    cause: &edition The article uses another edition of the UDHR; ours has no preamble or headings.
  c04-o200k:
    claim: Characters per token in {} on o200k_base
    measure: [chars_per_token, o200k_base]
    each: {eng: "5.19", spa: "4.74", deu_1996: "4.59", rus: "3.97", arb: "3.12", kor: "1.75", cmn_hans: "1.42", hin: "3.29", jpn: "1.21", tam: "2.78"}
    names: *languages
    method: *first_10_kb
    cause: *edition
  c05-saving:
    claim: Tokens on cl100k_base divided by those on o200k_base, in {}
    measure: [saving_over_cl100k]
    each: {eng: "1.00", spa: "1.20", deu_1996: "1.28", rus: "1.76", arb: "2.17", kor: "1.68", cmn_hans: "1.42", hin: "3.23", jpn: "1.35", tam: "3.82"}
    names: *languages
    method: *first_10_kb
    cause: *edition
  c06-len4:
    claim: The error of characters ÷ 4 on {}, in %
    measure: [len4_error]
    each: {eng: "+30", json_indented: "-33", uuid4: "-61", jpn: "-70"}
    names: {eng: formal English, json_indented: indented JSON, uuid4: UUIDs, jpn: Japanese}
    method: The UDHR's first 10 KB, the article's 200 records, and UUIDs one per line.
    cause: *edition
  c07-python:
    claim: Characters per token in Python source
    published: "5.03"
    measure: [units_per_token, [python], char]
    method: The article names no input, so we used our Python code.
    cause: The article used other source code.
  c08-vocabulary:
    claim: The size of {}
    measure: [vocabulary_size]
    each: {cl100k_base: "100277", o200k_base: "200019"}
    method: *n_vocab
  c09-japanese-content:
    claim: How much content fits a token limit in Japanese, in % of what fits in English
    published: 0 to 25
    measure: [share_of_content, jpn]
    method: English tokens divided by Japanese tokens, for the same UDHR articles.
    cause: The published figure compares characters, and a Japanese character says more than an English one.
    check: [share_of_characters, jpn]
  c10-toy:
    claim: Bytes per token on {}, for 1,024 entries trained on the English UDHR
    measure: [toy_bytes_per_token]
    each: {eng: "4.63", spa: "1.79", python: "1.51", uuid4: "1.02", tam: "1.01"}
    names: {eng: its own training text, spa: Spanish, python: Python, uuid4: UUIDs, tam: Tamil}
    method: Training starts from bytes, doesn't split the text into words, and merges only pairs that occur at least twice.
    cause: The training text is another edition, with no preamble or headings.
    causes: {python: "The article used other source code, and another edition of the training text."}

  d01-merges:
    claim: The six merges of the rate and late example, with their counts
    published: a+t 16, at+e 12, ate+_ 8, r+ate_ 5, at+_ 4, e+at_ 4
    measure: [merge_list, rate, 6]
    method: Training starts from characters, with _ at the end of each word. A tie goes to the pair that sorts first.
  d02-cost:
    claim: Tokens in its corpus after {} merges
    measure: [corpus_cost, rate]
    each: {0: "80", 6: "31"}
  d03-pieces:
    claim: The tokens of the unseen word "rated"
    published: r ate d _
    measure: [word_pieces, rate, 6, rated]
  d04-number:
    claim: Tokens in 15,000
    published: "3"
    measure: [tokens, "15,000"]
    method: The article uses a WordPiece vocabulary; this is o200k_base.
  d05-cold:
    claim: The likeliest token's probability at temperature 0.5
    published: "0.958"
    kind: inferred
    measure: [probability, temperature 0.5, 1]
    method: &worked_back The article's five probabilities were worked back from its results.
    cause: &rounded The inputs are known only to three decimals.
  d06-hot:
    claim: The likeliest token's probability at temperature 2
    published: "0.463"
    kind: inferred
    measure: [probability, temperature 2, 1]
    method: *worked_back
    cause: *rounded
  d07-top-k:
    claim: The probability of token {} under top-k 2
    kind: inferred
    measure: [probability, top-k 2]
    each: {1: "0.858", 2: "0.142"}
    method: *worked_back
    cause: *rounded
  d08-top-p:
    claim: The probability of token {} under top-p 0.9
    kind: inferred
    measure: [probability, top-p 0.9]
    each: {1: "0.784", 2: "0.130", 3: "0.087"}
    method: *worked_back
    cause: *rounded

  e01-merges:
    claim: Merges until no pair occurs twice
    published: "8"
    measure: [merges_achieved, representation]
    method: Training starts from characters, with no marker at the end of a word. A tie goes to the pair seen first.
  e02-first-merge:
    claim: The first merge, with its count
    published: r+e 5
    measure: [merge_list, representation, 1]
  e03-pieces:
    claim: The tokens of "{}" at the end
    measure: [word_pieces, representation, 8]
    each: {representation: repres ent a t ion, retention: re t ent ion, repression: repres s ion}
