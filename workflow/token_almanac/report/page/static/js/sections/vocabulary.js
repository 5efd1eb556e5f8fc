// The Vocabularies section: scripts, numbers, unusual tokens, and overlap between vocabularies.

import { bars } from "almanac/charts";
import { everyTokenizer, tokenizerHeader } from "almanac/counts";
import { distinct, most, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { corpusName, creditOf, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { listed, number, percent, plural, times } from "almanac/text";

const BYTES = 256; // unrelated vocabularies may give the single bytes the same ids
const LARGEST_SCRIPTS = 15;
const INDENTS = [
  ["space", 4, "4 spaces"],
  ["space", 16, "16 spaces"],
  ["space", 32, "32 spaces"],
  ["tab", 1, "A tab"],
  ["tab", 4, "4 tabs"],
];
const KINDS = {
  unreachable: "Unreachable",
  longest_word: "Longest with letters",
  longest: "Longest",
};
const NO_VOCABULARY = { title: "No tokenizer of this run shows its tokens" };

const vocabularyOf = (tokenizer) => rows("vocabularies", { tokenizer })[0];

/** List the tokenizers whose vocabularies could be read. */
const studied = () => everyTokenizer().filter((name) => !vocabularyOf(name).left_out);
const vocabularyTitle = (tokenizer) => `The vocabulary of ${tokenizerTitle(tokenizer)}`;
const share = (value) =>
  value > 0 && value < 0.0001 ? "<0.01%" : percent(value, value > 0 && value < 0.01 ? 2 : 1);

/** Write a sentence on each reason that tokenizers were left out. */
function leftOut() {
  const absent = rows("vocabularies").filter((row) => row.left_out);
  return distinct(absent, "left_out")
    .map(
      (why) =>
        ` A tokenizer is left out if ${why}: ${listed(absent.filter((row) => row.left_out === why).map((row) => tokenizerName(row.tokenizer)))}.`,
    )
    .join("");
}

const creditFor = (tokenizer) =>
  `The vocabulary of ${settings.sections.vocabulary.credits[tokenizer]}`;

/** Plot a bar for every script of the corpus, so that each tokenizer shows the same rows. */
const premiums = (view, tokenizer, cells) =>
  bars(
    view,
    cells.map((cell) => ({
      label: `${cell.script} (${number(cell.tokens)})`,
      x: cell.median_premium ?? 0,
      text: marked(cell.median_premium ? times(cell.median_premium) : "invalid", cell.counts),
      colour: style(tokenizer).colour,
    })),
    { title: "Median premium", ticksuffix: "×" },
  );

/** Show how many tokens each script has, beside its median premium. */
function scripts(view) {
  const tokenizer = view.tokenizer(studied());
  if (!tokenizer) return { ...NO_VOCABULARY, showing: leftOut().trim() };
  const corpus = settings.corpora.length ? view.corpus() : undefined;
  const [tokenRows, premiumRows] = [
    rows("vocabulary_scripts", { tokenizer }),
    rows("scripts", { corpus, tokenizer }),
  ];
  const cells = sorted(
    distinct([...tokenRows, ...premiumRows], "script").map((script) => {
      const { tokens = 0, share: part = 0 } = tokenRows.find((row) => row.script === script) ?? {};
      const summary = premiumRows.find((row) => row.script === script);
      const isComplete = summary && summary.valid_texts === summary.texts;
      return {
        script,
        tokens,
        share: part,
        median_premium: isComplete ? summary.median_premium : null,
        counts: rows("languages", { corpus, tokenizer, script }),
      };
    }),
    (cell) => -cell.tokens,
  );
  const withPremium = cells.filter((cell) => cell.median_premium);
  const highest = most(withPremium, (cell) => cell.median_premium);
  const largest = cells.slice(0, LARGEST_SCRIPTS).map((cell) => ({
    label: cell.script,
    x: cell.share,
    text: share(cell.share),
    colour: style(tokenizer).colour,
  }));
  return {
    title:
      `${vocabularyTitle(tokenizer)} gives ${share(cells[0].share)} of its tokens to ${cells[0].script}` +
      (highest && highest !== cells[0]
        ? `, and ${highest.tokens ? number(highest.tokens) : "none"} to ${highest.script}, which pays ${marked(times(highest.median_premium), highest.counts)}`
        : ""),
    showing:
      `The ${number(vocabularyOf(tokenizer).size)} tokens of ${tokenizerName(tokenizer)}${withPremium.length ? `. Each script has its number of them in brackets, and a bar for its premium in ${corpusName(corpus)}` : ""}.` +
      (withPremium.length < premiumRows.length
        ? " A script has no premium where any of its texts is invalid."
        : "") +
      leftOut(),
    source: [creditFor(tokenizer), withPremium.length && `text from ${creditOf("corpora", corpus)}`]
      .filter(Boolean)
      .join("; "),
    plot: withPremium.length
      ? premiums(
          view,
          tokenizer,
          cells.filter(({ script }) => premiumRows.some((row) => row.script === script)),
        )
      : bars(view, largest, { title: "Share of the vocabulary", tickformat: ".0%" }),
    table: {
      header: ["Script", "Tokens", "Share", "Median premium"],
      rows: cells.map((cell) => [
        cell.script,
        number(cell.tokens),
        { text: share(cell.share), bar: cell.share },
        { text: times(cell.median_premium), heat: cell.median_premium, row: cell.counts },
      ]),
    },
    data: cells.map(({ counts, ...cell }) => ({ tokenizer, ...cell, marks: marksOf(counts) })),
  };
}

/** Show how much of each vocabulary a corpus uses. */
function use(view) {
  const corpus = view.corpus(
    settings.corpora.length ? undefined : distinct(rows("vocabulary_use"), "corpus"),
  );
  const cells = studied().flatMap((tokenizer) => rows("vocabulary_use", { corpus, tokenizer }));
  const lead = cells.find((cell) => cell.tokenizer === view.tokenizer(studied()));
  return {
    title: `On ${tokenizerTitle(lead.tokenizer)}, ${corpusName(corpus)} uses ${marked(percent(lead.vocabulary_use), lead)} of the vocabulary`,
    showing: `Over all the texts of ${corpusName(corpus)}. These rows are not a ranking.${leftOut()}`,
    table: {
      header: ["Tokenizer", "Vocabulary", "Tokens used", "Use", "Rényi efficiency"],
      rows: cells.map((row) => [
        tokenizerHeader(row.tokenizer),
        number(vocabularyOf(row.tokenizer).size),
        { text: number(row.tokens_used), row },
        {
          text: percent(row.vocabulary_use, 1),
          bar: row.vocabulary_use,
          colour: style(row.tokenizer).colour,
          row,
        },
        { text: number(row.renyi_efficiency, 3), row },
      ]),
    },
    data: cells,
  };
}

/** Describe how a tokenizer splits numbers. */
function ruleOf({ digit_rule: rule, digit_group: group }) {
  return group > 1
    ? `in groups of ${group}, ${rule}`
    : {
        "single digits": "into single digits",
        irregular: "by no fixed rule",
        lost: "with digits lost",
      }[rule];
}

/** Show how each tokenizer splits numbers and indentation. */
function numbers(view) {
  const tokenizer = view.tokenizer(studied());
  if (!tokenizer) return { ...NO_VOCABULARY, showing: leftOut().trim() };
  const indent =
    (name) =>
    ([kind, width]) =>
      rows("vocabulary_indents", { tokenizer: name, indent: kind, width }).map((row) => ({
        text: number(row.tokens),
        value: row.tokens,
        row,
      }))[0];
  return {
    title: `On ${tokenizerTitle(tokenizer)}, numbers are cut ${ruleOf(vocabularyOf(tokenizer))}`,
    showing: `The last columns are the tokens that an indent adds to a line of code.${leftOut()}`,
    table: {
      header: [
        "Tokenizer",
        "Cuts numbers",
        "Example",
        "Tokens a digit",
        ...INDENTS.map(([, , label]) => label),
      ],
      text: [1, 2],
      rows: studied()
        .map(vocabularyOf)
        .map((row) => [
          tokenizerHeader(row.tokenizer),
          ruleOf(row),
          row.digit_example.replaceAll(" ", "·"),
          { text: number(row.tokens_per_digit, 2), value: row.tokens_per_digit },
          ...INDENTS.map(indent(row.tokenizer)),
        ]),
    },
  };
}

/** Make a token's whitespace and control characters visible, and shorten long runs. */
export function visible(token) {
  const escapeCharacter = (character) =>
    ({ " ": "␣", "\n": "\\n", "\r": "\\r", "\t": "\\t" })[character] ??
    `\\u{${character.codePointAt(0).toString(16)}}`;
  return token
    .replace(/(.)\1{11,}/gsu, (run, each) => `${each}${each}${each}…(${[...run].length})`)
    .replace(/[\p{C}\p{Z}]/gu, escapeCharacter);
}

/** List a vocabulary's unreachable or longest tokens. */
function notable(view) {
  const tokenizer = view.tokenizer(studied());
  if (!tokenizer) return { ...NO_VOCABULARY, showing: leftOut().trim() };
  const vocabulary = vocabularyOf(tokenizer);
  const kind =
    vocabulary.quoted &&
    view.menu(
      "vocabulary-list",
      "Tokens",
      Object.entries(KINDS),
      vocabulary.unreachable ? "unreachable" : "longest_word",
    );
  const found = rows("vocabulary_tokens", { tokenizer, kind });
  const counts = studied()
    .filter((name) => name !== tokenizer)
    .map((name) => `${number(vocabularyOf(name).unreachable)} on ${tokenizerTitle(name)}`);
  const sentence = !vocabulary.quoted
    ? "Its tokens are not quoted, since its entry doesn't have samples: true."
    : `${KINDS[kind]}: ${kind === "unreachable" ? `${found.length} of ${number(vocabulary.unreachable)}` : plural(found.length, "token")}.`;
  return {
    title: `${vocabularyTitle(tokenizer)} has ${vocabulary.unreachable ? plural(vocabulary.unreachable, "token") : "no token"} that ${vocabulary.unreachable > 1 ? "their" : "its"} own text doesn't encode to, and its longest is ${number(vocabulary.longest_bytes)} bytes`,
    showing: `${sentence}${counts.length ? ` Unreachable elsewhere: ${counts.join("; ")}.` : ""}${leftOut()}`,
    source: creditFor(tokenizer),
    table: found.length
      ? {
          header: ["Id", "Bytes", "Token"],
          text: [2],
          rows: found.map((row) => [String(row.token_id), number(row.bytes), visible(row.token)]),
        }
      : {
          header: ["Tokenizer", "Unreachable tokens", "Longest, in bytes"],
          rows: [
            [
              tokenizerHeader(tokenizer),
              number(vocabulary.unreachable),
              number(vocabulary.longest_bytes),
            ],
          ],
        },
    data: found.length ? found : [vocabulary],
  };
}

const MATCHES = {
  order: { label: "Order", column: "same_order", words: " in the same order" },
  id: { label: "Id", column: "same_id", words: " under the same id" },
  spelling: { label: "Spelling alone", column: "shared_tokens", words: "" },
};

/** Return the share of one vocabulary that another matches, by order, id or spelling. */
function overlapShare(row, match) {
  if (match === "spelling") return row.share;
  const { size } = vocabularyOf(row.tokenizer);
  // Order is that of a token and the next, which the last token lacks.
  return row[MATCHES[match].column] / (match === "order" ? size - 1 : size);
}

/** Format a share so that "100%" means all of it and "0%" none. */
const wholePercent = (value) =>
  value > 0 && value < 0.01 ? "<1%" : percent(value > 0.99 && value < 1 ? 0.99 : value);

/**
 * Say whether a vocabulary descends from another.
 *
 * Unrelated ones share many spellings, so a match by spelling is given with a stronger one.
 */
function overlapHeading(tokenizer, match, strongerMatch) {
  const pairs = rows("vocabulary_overlap").filter((row) =>
    [row.tokenizer, row.other_tokenizer].includes(tokenizer),
  );
  const nearest = (among) => most(among, (row) => overlapShare(row, match));
  const describe = (row) =>
    `${vocabularyTitle(row.other_tokenizer)} has ${wholePercent(overlapShare(row, match))} of the tokens of ${tokenizerTitle(row.tokenizer)}${MATCHES[match].words}`;
  if (match === "spelling")
    return `${describe(nearest(pairs))}, and ${wholePercent(overlapShare(nearest(pairs), strongerMatch))}${MATCHES[strongerMatch].words}`;
  const related = pairs.filter(
    (row) => row[MATCHES[match].column] - BYTES > (vocabularyOf(row.tokenizer).size - BYTES) / 2,
  );
  return related.length
    ? `${describe(nearest(related))}, so the two are related`
    : `By ${match}, no other vocabulary is close to that of ${tokenizerTitle(tokenizer)}: the best match is ${wholePercent(overlapShare(nearest(pairs), match))}`;
}

/** Tabulate the overlap of every pair of vocabularies. */
function overlap(view) {
  const tokenizer = view.tokenizer(studied());
  // Offer only what the run measured.
  const offered = Object.entries(MATCHES).filter(
    ([, { column }]) => rows("vocabulary_overlap")[0][column] !== null,
  );
  const match = view.menu(
    "vocabulary-match",
    "Match by",
    offered.map(([key, { label }]) => [key, label]),
  );
  const cell = (one) => (other) =>
    rows("vocabulary_overlap", { tokenizer: one, other_tokenizer: other }).map((row) => ({
      text: wholePercent(overlapShare(row, match)),
      heat: 8 ** -(overlapShare(row, match) ** 2),
    }))[0] ?? "";
  return {
    title: overlapHeading(tokenizer, match, offered[0][0]),
    showing: `The share of each row's tokens that the column also has${MATCHES[match].words}.${match === "id" ? " A descendant that was renumbered doesn't show here." : ""}${leftOut()}`,
    table: {
      header: ["Tokens of", ...studied().map(tokenizerHeader)],
      rows: studied().map((name) => [tokenizerHeader(name), ...studied().map(cell(name))]),
    },
    data: rows("vocabulary_overlap"),
  };
}

export default {
  "vocabulary-scripts": scripts,
  "vocabulary-use": use,
  "vocabulary-numbers": numbers,
  "vocabulary-tokens": notable,
  "vocabulary-overlap": overlap,
};
