// The "Code and ids" section: tokens for identifiers, code and prose.
//
// It also tests the rule of thumb that a token is four characters, called "len4" here.

import { bars } from "almanac/charts";
import { countOf, everyTokenizer, tokenizerHeader } from "almanac/counts";
import { distinct, groups, rows, settings, sorted } from "almanac/data";
import { endsOf, marked, marksOf } from "almanac/marks";
import {
  corpusOf,
  everyCorpus,
  referenceOf,
  spoken,
  style,
  textFor,
  tokenizerName,
  tokenizerTitle,
} from "almanac/names";
import { formatSpread, median } from "almanac/sections/ranges";
import { listed, number, signed } from "almanac/text";

const TEXT_KINDS = ["code", "prose", "documents"];
const WHOLE_FILE_KINDS = [...TEXT_KINDS, "identifier_per_line"];
const ERROR = "len4_error";
const RULE_OF_THUMB = 4;
const SPELLINGS = { lower: "lower case", upper: "UPPER CASE", capitalised: "Capitalised" };
const MEASURES = {
  chars_per_token: { label: "Characters per token", digits: 2 },
  tokens_per_line: { label: "Tokens per line", digits: 1 },
  tokens_per_word: { label: "Tokens per word", digits: 2 },
  tokens: { label: "Tokens in all", digits: 0 },
};

/** Select the rows of content.csv that are of some kinds, and give each a label. */
const contentRows = (kinds, wanted) =>
  rows("content", wanted)
    .filter((row) => kinds.includes(row.kind) && row.tokens)
    .map((row) => ({ ...row, label: spoken(row.name) }));

/** Make a function that converts a row for the CSV, keeping these columns. */
const record =
  (...columns) =>
  (row) => ({
    content: row.label,
    tokenizer: row.tokenizer,
    ...Object.fromEntries(columns.map((column) => [column, row[column]])),
    marks: marksOf(row),
  });
const unrankedTitle = (tokenizer) => `None of this can be ranked on ${tokenizerTitle(tokenizer)}`;

/** Plot one column as bars, highest first, and say which rows are left out for losing text. */
function barChart(view, tokenizer, cells, column, format, x) {
  const contenders = sorted(
    cells.filter((cell) => cell.ranked),
    (cell) => -cell[column],
  );
  const lost = cells.filter((cell) => !cell.ranked).map((cell) => marked(cell.label, cell));
  const items = contenders.map((cell) => ({
    label: cell.label,
    x: cell[column],
    low: cell.low,
    high: cell.high,
    text: (cell.low === undefined ? "" : "median ") + marked(format(cell[column]), cell),
    colour: style(tokenizer).colour,
  }));
  return {
    showing: `${x.title} on ${tokenizerName(tokenizer)}.${lost.length ? ` Not drawn, because it loses some of the text: ${lost.join(", ")}.` : ""}`,
    plot: items.length ? bars(view, items, x) : undefined,
  };
}

/** Return the reference and the reader's languages, each with its counts in every corpus. */
function inEveryCorpus(view, tokenizer) {
  const references = everyCorpus().map((corpus) =>
    countOf(corpus, corpusOf(corpus).reference, tokenizer),
  );
  const readers = view.languages().map((language) => ({
    label: language.label,
    counts: everyCorpus().map((corpus) =>
      countOf(corpus, textFor(corpus, language).text?.code, tokenizer),
    ),
  }));
  const reference = {
    label: referenceOf(everyCorpus()[0]).label,
    counts: references.filter((row) => row?.tag === references[0]?.tag),
  };
  const found = [reference, ...readers.filter(({ label }) => label !== reference.label)].map(
    ({ label, counts }) => ({ label, counts: counts.filter((row) => row?.tokens) }),
  );
  for (const { label, counts } of found)
    if (!counts.length)
      view.warn(`This run has no count of ${label} on ${tokenizerTitle(tokenizer)}.`);
  return found.filter(({ counts }) => counts.length);
}

/** Build a language's bar: its median over the corpora, with a whisker that spans them. */
function barOf({ label, counts }) {
  const ranked = counts.filter((row) => row.ranked);
  const [first] = [...ranked, ...counts];
  if (ranked.length < 2) return { ...first, label: `${label}, ${corpusOf(first.corpus).kind}` };
  const [low, high] = endsOf(ranked, ERROR).map((end) => end[ERROR]);
  const middle = median(ranked.map((row) => row[ERROR]));
  return { ...first, label: `${label}, ${ranked.length} corpora`, [ERROR]: middle, low, high };
}

/** Show the error of dividing characters by four, for each language and kind of content. */
function len4(view) {
  const tokenizer = view.tokenizer();
  const languages = settings.corpora.length ? inEveryCorpus(view, tokenizer) : [];
  const content = contentRows(WHOLE_FILE_KINDS, { tokenizer });
  const cells = [...content, ...languages.map(barOf)];
  const { showing, plot } = barChart(view, tokenizer, cells, ERROR, signed, {
    title: "Error of characters ÷ 4",
    tickformat: ".0%",
  });
  const ranges = [
    ...languages,
    { label: "your documents", counts: contentRows(["documents"], { tokenizer }) },
    { label: "code", counts: contentRows(["code"], { tokenizer }) },
  ]
    .map(({ label, counts }) => [label, counts.filter((row) => row.ranked)])
    .filter(([, counts]) => counts.length)
    .map(([label, counts]) => `${formatSpread(counts, ERROR, signed)} for ${label}`);
  const hasWhiskers = cells.some(({ low }) => low !== undefined);
  const texts = languages.flatMap(({ label, counts }) =>
    counts.map((row) => ({ ...row, label: `${label}, ${corpusOf(row.corpus).kind}` })),
  );
  return {
    title: ranges.length
      ? `On ${tokenizerTitle(tokenizer)}, characters ÷ 4 is off by ${listed(ranges)}`
      : unrankedTitle(tokenizer),
    gist: tokenizer, // the reader's languages only add to the heading
    showing:
      `${showing} Below zero, the rule gives too few tokens. ${settings.sections.content.reversals[tokenizer]}`.trim(),
    legend: hasWhiskers ? "A language's bar is its median, and the thin line its range." : "",
    plot,
    table: {
      header: ["Content", "Characters", "Tokens", "Error"],
      rows: [...texts, ...content].map((row) => [
        row.label,
        number(row.chars),
        { text: number(row.tokens), row },
        { text: signed(row[ERROR]), row },
      ]),
    },
    data: [...texts, ...content].map(record("chars", "tokens", ERROR)),
  };
}

/** Label a row on ids or words, as in "UUIDs, 36 characters" or "lower case, after a space". */
function itemLabel({ kind, name, label, chars, items }) {
  if (kind !== "spelling") return `${label}, ${number(chars / items)} characters`;
  const spelling = name.replace(/_after_space$/, "");
  return `${SPELLINGS[spelling] ?? spelling}${spelling === name ? "" : ", after a space"}`;
}

function itemsHeading(kind, cells) {
  const oneDecimal = (value) => number(value, 1);
  if (kind !== "spelling") {
    const subject = kind === "identifier" ? "one id takes" : "one id and its line break take";
    return `${subject} ${formatSpread(cells, "tokens_per_item", oneDecimal, " tokens")}`;
  }
  const [upper, lower] = ["upper_after_space", "lower_after_space"]
    .map((name) => cells.find((cell) => cell.name === name))
    .map((cell) => cell && marked(oneDecimal(cell.tokens_per_item), cell));
  return upper && lower
    ? `a common word after a space takes ${upper} tokens in capitals and ${lower} in lower case`
    : "only some spellings of a word keep their text";
}

/** Show the tokens for each kind of id, or for each spelling of a common word. */
function identifiers(view) {
  const tokenizer = view.tokenizer();
  const kind = view.menu("lines", "Show", [
    ["identifier", "Ids, each alone"],
    ["identifier_per_line", "Ids, one per line"],
    ["spelling", "Common words"],
  ]);
  const isWord = kind === "spelling";
  const cells = contentRows([kind], { tokenizer }).map((cell) => ({
    ...cell,
    label: itemLabel(cell),
    example: rows("samples", { kind: "identifier", name: cell.name })[0]?.text ?? "",
  }));
  const format = (value) => number(value, isWord ? 2 : 1);
  const { showing, plot } = barChart(view, tokenizer, cells, "tokens_per_item", format, {
    title: isWord ? "Tokens for one word or name" : "Tokens for one id",
  });
  const ranked = cells.filter((cell) => cell.ranked);
  return {
    title: ranked.length
      ? `On ${tokenizerTitle(tokenizer)}, ${itemsHeading(kind, ranked)}`
      : unrankedTitle(tokenizer),
    showing,
    plot,
    table: {
      header: isWord ? ["Spelling", "Tokens"] : ["Kind of id", "Tokens", "Example"],
      text: [2],
      rows: sorted(cells, (cell) => -cell.tokens_per_item).map((cell) => [
        cell.label,
        { text: format(cell.tokens_per_item), row: cell },
        ...(isWord ? [] : [cell.example]),
      ]),
    },
    data: cells.map(record("chars", "tokens", "tokens_per_item", "example")),
  };
}

/** Write the table's heading: the total for the user's documents, or else the measure's spread. */
function tableHeading(view, tokenizer, cells, measure) {
  const own = cells.filter((cell) => cell.tokenizer === tokenizer && cell.ranked);
  const documents = own.filter((cell) => cell.kind === "documents");
  const name = view.menu("documents", "Your documents", distinct(documents, "name"));
  const chosen = documents.find((cell) => cell.name === name);
  if (chosen)
    return `On ${tokenizerTitle(tokenizer)}, the documents in ${name} take ${marked(number(chosen.tokens), chosen)} tokens`;
  const { label, digits } = MEASURES[measure];
  const code = own.filter((cell) => cell.kind === "code");
  const [subject, measured] = code.length ? ["code", code] : ["this content", own];
  if (!measured.length) return unrankedTitle(tokenizer);
  const spread = formatSpread(measured, measure, (value) => number(value, digits));
  return `${label} for ${subject} on ${tokenizerTitle(tokenizer)}: ${spread}`;
}

/** Show one measure of each kind of content on every tokenizer. */
function contentTable(view) {
  const options = Object.entries(MEASURES).map(([id, { label }]) => [id, label]);
  const measure = view.menu("rate", "Measure", options);
  const { label, digits } = MEASURES[measure];
  const cells = contentRows(WHOLE_FILE_KINDS);
  const heat = (row) => RULE_OF_THUMB / row.chars_per_token;
  const cell = (row) => (row ? { text: number(row[measure], digits), heat: heat(row), row } : "–");
  return {
    title: tableHeading(view, view.tokenizer(), cells, measure),
    showing: `${label}.`,
    legend: "Orange takes more tokens than characters ÷ 4, and blue takes fewer.",
    table: {
      header: ["Content", ...everyTokenizer().map(tokenizerHeader)],
      rows: [...groups(cells, (row) => `${row.kind} ${row.name}`).values()].map((sameContent) => [
        sameContent[0].label,
        ...everyTokenizer().map((name) => cell(sameContent.find((row) => row.tokenizer === name))),
      ]),
    },
    data: cells.map(record(...Object.keys(MEASURES))),
  };
}

export default { len4, identifiers, "content-table": contentTable };
