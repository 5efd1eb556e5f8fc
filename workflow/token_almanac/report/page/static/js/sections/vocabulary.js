// What the vocabularies hold: scripts, numbers, odd tokens, and one another.

import { bars } from "almanac/charts";
import { everyTokenizer, headOf } from "almanac/counts";
import { distinct, most, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { corpusName, creditOf, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { listed, number, percent, plural, times } from "almanac/text";

const BYTES = 256; // vocabularies that were trained apart may list these alike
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
const NOTHING = { title: "No tokenizer of this run shows its tokens" };

const about = (tokenizer) => rows("vocabularies", { tokenizer })[0];
const studied = () => everyTokenizer().filter((name) => !about(name).left_out);
const whose = (tokenizer) => `The vocabulary of ${tokenizerTitle(tokenizer)}`;
const share = (value) =>
  value > 0 && value < 0.0001 ? "<0.01%" : percent(value, value > 0 && value < 0.01 ? 2 : 1);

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

/** A named row for every script of the corpus, so that the same ones show on each tokenizer. */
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

function scripts(view) {
  const tokenizer = view.tokenizer(studied());
  if (!tokenizer) return { ...NOTHING, showing: leftOut().trim() };
  const corpus = settings.corpora.length ? view.corpus() : undefined;
  const [held, paid] = [
    rows("vocabulary_scripts", { tokenizer }),
    rows("scripts", { corpus, tokenizer }),
  ];
  const cells = sorted(
    distinct([...held, ...paid], "script").map((script) => {
      const { tokens = 0, share: part = 0 } = held.find((row) => row.script === script) ?? {};
      const summary = paid.find((row) => row.script === script);
      const whole = summary && summary.valid_texts === summary.texts;
      return {
        script,
        tokens,
        share: part,
        median_premium: whole ? summary.median_premium : null,
        counts: rows("languages", { corpus, tokenizer, script }),
      };
    }),
    (cell) => -cell.tokens,
  );
  const priced = cells.filter((cell) => cell.median_premium);
  const dearest = most(priced, (cell) => cell.median_premium);
  const largest = cells.slice(0, LARGEST_SCRIPTS).map((cell) => ({
    label: cell.script,
    x: cell.share,
    text: share(cell.share),
    colour: style(tokenizer).colour,
  }));
  return {
    title:
      `${whose(tokenizer)} gives ${share(cells[0].share)} of its tokens to ${cells[0].script}` +
      (dearest && dearest !== cells[0]
        ? `, and ${dearest.tokens ? number(dearest.tokens) : "none"} to ${dearest.script}, which pays ${marked(times(dearest.median_premium), dearest.counts)}`
        : ""),
    showing:
      `The ${number(about(tokenizer).size)} tokens of ${tokenizerName(tokenizer)}${priced.length ? `. Each script has its number of them in brackets, and a bar for its premium in ${corpusName(corpus)}` : ""}.` +
      (priced.length < paid.length
        ? " A script has no premium where any of its texts is invalid."
        : "") +
      leftOut(),
    source: [creditFor(tokenizer), priced.length && `text from ${creditOf("corpora", corpus)}`]
      .filter(Boolean)
      .join("; "),
    plot: priced.length
      ? premiums(
          view,
          tokenizer,
          cells.filter(({ script }) => paid.some((row) => row.script === script)),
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
        headOf(row.tokenizer),
        number(about(row.tokenizer).size),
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

function ruleOf({ digit_rule: rule, digit_group: group }) {
  return group > 1
    ? `in groups of ${group}, ${rule}`
    : {
        "single digits": "into single digits",
        irregular: "by no fixed rule",
        lost: "with digits lost",
      }[rule];
}

function numbers(view) {
  const tokenizer = view.tokenizer(studied());
  if (!tokenizer) return { ...NOTHING, showing: leftOut().trim() };
  const indent =
    (name) =>
    ([kind, width]) =>
      rows("vocabulary_indents", { tokenizer: name, indent: kind, width }).map((row) => ({
        text: number(row.tokens),
        value: row.tokens,
        row,
      }))[0];
  return {
    title: `On ${tokenizerTitle(tokenizer)}, numbers are cut ${ruleOf(about(tokenizer))}`,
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
        .map(about)
        .map((row) => [
          headOf(row.tokenizer),
          ruleOf(row),
          row.digit_example.replaceAll(" ", "·"),
          { text: number(row.tokens_per_digit, 2), value: row.tokens_per_digit },
          ...INDENTS.map(indent(row.tokenizer)),
        ]),
    },
  };
}

/** A token with its whitespace and control characters in sight, and a long run of one character cut short. */
export function visible(token) {
  const spelt = (character) =>
    ({ " ": "␣", "\n": "\\n", "\r": "\\r", "\t": "\\t" })[character] ??
    `\\u{${character.codePointAt(0).toString(16)}}`;
  return token
    .replace(/(.)\1{11,}/gsu, (run, each) => `${each}${each}${each}…(${[...run].length})`)
    .replace(/[\p{C}\p{Z}]/gu, spelt);
}

function notable(view) {
  const tokenizer = view.tokenizer(studied());
  if (!tokenizer) return { ...NOTHING, showing: leftOut().trim() };
  const own = about(tokenizer);
  const kind =
    own.quoted &&
    view.menu(
      "vocabulary-list",
      "Tokens",
      Object.entries(KINDS),
      own.unreachable ? "unreachable" : "longest_word",
    );
  const found = rows("vocabulary_tokens", { tokenizer, kind });
  const counts = studied()
    .filter((name) => name !== tokenizer)
    .map((name) => `${number(about(name).unreachable)} on ${tokenizerTitle(name)}`);
  const said = !own.quoted
    ? "Its tokens are not quoted, since its entry doesn't have samples: true."
    : `${KINDS[kind]}: ${kind === "unreachable" ? `${found.length} of ${number(own.unreachable)}` : plural(found.length, "token")}.`;
  return {
    title: `${whose(tokenizer)} has ${own.unreachable ? plural(own.unreachable, "token") : "no token"} that ${own.unreachable > 1 ? "their" : "its"} own text doesn't encode to, and its longest is ${number(own.longest_bytes)} bytes`,
    showing: `${said}${counts.length ? ` Unreachable elsewhere: ${counts.join("; ")}.` : ""}${leftOut()}`,
    source: creditFor(tokenizer),
    table: found.length
      ? {
          header: ["Id", "Bytes", "Token"],
          text: [2],
          rows: found.map((row) => [String(row.token_id), number(row.bytes), visible(row.token)]),
        }
      : {
          header: ["Tokenizer", "Unreachable tokens", "Longest, in bytes"],
          rows: [[headOf(tokenizer), number(own.unreachable), number(own.longest_bytes)]],
        },
    data: found.length ? found : [own],
  };
}

const MATCHES = {
  order: { label: "Order", column: "same_order", words: " in the same order" },
  id: { label: "Id", column: "same_id", words: " under the same id" },
  spelling: { label: "Spelling alone", column: "shared_tokens", words: "" },
};

function partOf(row, match) {
  if (match === "spelling") return row.share;
  const { size } = about(row.tokenizer);
  // Order is that of a token and the next, which the last token lacks.
  return row[MATCHES[match].column] / (match === "order" ? size - 1 : size);
}
// 100% means all, and 0% none.
const whole = (value) =>
  value > 0 && value < 0.01 ? "<1%" : percent(value > 0.99 && value < 1 ? 0.99 : value);

/** `telling` is the match that stands beside one by spelling, which alone would mislead. */
function descent(tokenizer, match, telling) {
  const pairs = rows("vocabulary_overlap").filter((row) =>
    [row.tokenizer, row.other_tokenizer].includes(tokenizer),
  );
  const nearest = (among) => most(among, (row) => partOf(row, match));
  const has = (row) =>
    `${whose(row.other_tokenizer)} has ${whole(partOf(row, match))} of the tokens of ${tokenizerTitle(row.tokenizer)}${MATCHES[match].words}`;
  if (match === "spelling")
    return `${has(nearest(pairs))}, and ${whole(partOf(nearest(pairs), telling))}${MATCHES[telling].words}`;
  const kin = pairs.filter(
    (row) => row[MATCHES[match].column] - BYTES > (about(row.tokenizer).size - BYTES) / 2,
  );
  return kin.length
    ? `${has(nearest(kin))}, so the two are related`
    : `By ${match}, no other vocabulary is close to that of ${tokenizerTitle(tokenizer)}: the best match is ${whole(partOf(nearest(pairs), match))}`;
}

function overlap(view) {
  const tokenizer = view.tokenizer(studied());
  // The first runs have no `same_order`.
  const offered = Object.entries(MATCHES).filter(
    ([, { column }]) => column in rows("vocabulary_overlap")[0],
  );
  const match = view.menu(
    "vocabulary-match",
    "Match by",
    offered.map(([key, { label }]) => [key, label]),
  );
  const cell = (one) => (other) =>
    rows("vocabulary_overlap", { tokenizer: one, other_tokenizer: other }).map((row) => ({
      text: whole(partOf(row, match)),
      heat: 8 ** -(partOf(row, match) ** 2),
    }))[0] ?? "";
  return {
    title: descent(tokenizer, match, offered[0][0]),
    showing: `The share of each row's tokens that the column also has${MATCHES[match].words}.${match === "id" ? " A descendant that was renumbered doesn't show here." : ""}${leftOut()}`,
    table: {
      header: ["Tokens of", ...studied().map(headOf)],
      rows: studied().map((name) => [headOf(name), ...studied().map(cell(name))]),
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
