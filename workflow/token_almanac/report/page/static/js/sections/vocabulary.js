// The Vocabularies section: scripts, numbers, unusual tokens, and overlap between vocabularies.

import { bars } from "almanac/charts";
import { everyTokenizer, tokenizerHeader } from "almanac/counts";
import { distinct, most, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { corpusName, creditOf, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { tableElement } from "almanac/tables";
import { element, folded, listed, number, percent, plural, times } from "almanac/text";

const BYTES = 256; // unrelated vocabularies may give the single bytes the same ids
const LARGEST_SCRIPTS = 15;
const INDENTS = [
  ["space", 4, "4 spaces"],
  ["space", 16, "16 spaces"],
  ["space", 32, "32 spaces"],
  ["tab", 1, "1 tab"],
  ["tab", 4, "4 tabs"],
];
const KINDS = {
  longest_word: "Longest with letters",
  longest: "Longest of all",
  unreachable: "Unreachable",
};
const NO_VOCABULARY = { title: "This run can't read the vocabulary of any of its tokenizers" };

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
        ` A tokenizer is left out if ${why}: ${listed(absent.filter((row) => row.left_out === why).map((row) => tokenizerTitle(row.tokenizer)))}.`,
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
    { title: "Median premium of the script's languages", ticksuffix: "×" },
  );

/** Make a token's whitespace and control characters visible, and shorten long runs. */
export function visible(token) {
  const escapeCharacter = (character) =>
    ({ " ": "␣", "\n": "\\n", "\r": "\\r", "\t": "\\t" })[character] ??
    `\\u{${character.codePointAt(0).toString(16)}}`;
  return token
    .replace(/(.)\1{11,}/gsu, (run, each) => `${each}${each}${each}…(${[...run].length})`)
    .replace(/[\p{C}\p{Z}]/gu, escapeCharacter);
}

/** Describe a vocabulary's longest and unreachable tokens, and list some of them if allowed. */
export function unusualTokens(tokenizer) {
  const { longest_bytes: longest, unreachable, quoted } = vocabularyOf(tokenizer);
  const note = [
    `The longest token is ${number(longest)} bytes.`,
    `${plural(unreachable, "token")} ${unreachable === 1 ? "is" : "are"} unreachable, which means that tokenizing the token's own text gives other tokens.`,
    quoted
      ? "These examples are quoted as they are, spam included. ␣ is a space, and a number in brackets is how often a character repeats."
      : "To list examples, set samples: true for this tokenizer in the config.",
  ].join(" ");
  const examples = Object.entries(KINDS).flatMap(([kind, label]) =>
    rows("vocabulary_tokens", { tokenizer, kind }).map((row) => [
      label,
      String(row.token_id),
      number(row.bytes),
      visible(row.token),
    ]),
  );
  return { note, table: { header: ["Kind", "Id", "Bytes", "Token"], text: [3], rows: examples } };
}

function unusualTokensFold(tokenizer) {
  const { note, table } = unusualTokens(tokenizer);
  return folded(
    "The longest tokens, and the unreachable ones",
    element("p", { class: "note" }, note),
    ...(table.rows.length ? [tableElement(table)] : []),
  );
}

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
      `${vocabularyTitle(tokenizer)} gives ${share(cells[0].share)} of its entries to ${cells[0].script}` +
      (highest && highest !== cells[0]
        ? `, and ${highest.tokens ? number(highest.tokens) : "none"} to ${highest.script}, the script with the highest premium (${marked(times(highest.median_premium), highest.counts)})`
        : ""),
    legend: withPremium.length
      ? "Each bar is the median premium of a script's languages, and the number in brackets is the script's entries."
      : "",
    showing:
      `${tokenizerName(tokenizer)} has ${number(vocabularyOf(tokenizer).size)} entries.` +
      (withPremium.length ? ` Premiums are measured on ${corpusName(corpus)}.` : "") +
      (withPremium.length < premiumRows.length
        ? " A script has no premium if the tokenizer can't count one of its texts."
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
      header: ["Script", "Entries", "Share of the vocabulary", "Median premium"],
      rows: cells.map((cell) => [
        cell.script,
        number(cell.tokens),
        { text: share(cell.share), bar: cell.share },
        { text: times(cell.median_premium), heat: cell.median_premium, row: cell.counts },
      ]),
    },
    detail: view.exporting ? [] : [unusualTokensFold(tokenizer)],
    data: cells.map(({ counts, ...cell }) => ({ tokenizer, ...cell, marks: marksOf(counts) })),
  };
}

/** Describe how a tokenizer splits numbers. */
function ruleOf({ digit_rule: rule, digit_group: group }) {
  return group > 1
    ? `into groups of ${group} digits, ${rule}`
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
    title: `On ${tokenizerTitle(tokenizer)}, numbers are split ${ruleOf(vocabularyOf(tokenizer))}`,
    showing: `The last five columns give the tokens that an indent of spaces or tabs adds to a line of code.${leftOut()}`,
    table: {
      header: [
        "Tokenizer",
        "Splits numbers",
        "Example",
        "Tokens per digit",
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

const MATCHES = {
  order: { label: "Same text and order", column: "same_order", words: " in the same order" },
  id: { label: "Same text and id", column: "same_id", words: " under the same id" },
  spelling: { label: "Same text", column: "shared_tokens", words: "" },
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
    : `No other vocabulary looks related to that of ${tokenizerTitle(tokenizer)}: the closest has ${wholePercent(overlapShare(nearest(pairs), match))} of the tokens${MATCHES[match].words}`;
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
    "A shared token has the",
    offered.map(([key, { label }]) => [key, label]),
  );
  const cell = (one) => (other) =>
    rows("vocabulary_overlap", { tokenizer: one, other_tokenizer: other }).map((row) => ({
      text: wholePercent(overlapShare(row, match)),
      heat: 8 ** -(overlapShare(row, match) ** 2),
    }))[0] ?? "";
  return {
    title: overlapHeading(tokenizer, match, offered[0][0]),
    showing: `Each cell is the share of the row's tokens that the column's vocabulary also has${MATCHES[match].words}.${match === "id" ? " A related vocabulary whose tokens were renumbered doesn't show here." : ""}${leftOut()}`,
    table: {
      header: ["Tokens of", ...studied().map(tokenizerHeader)],
      rows: studied().map((name) => [tokenizerHeader(name), ...studied().map(cell(name))]),
    },
    data: rows("vocabulary_overlap"),
  };
}

export default {
  "vocabulary-scripts": scripts,
  "vocabulary-numbers": numbers,
  "vocabulary-overlap": overlap,
};
