// The "Code and ids" section: tokens for identifiers, code and prose.
//
// It also tests the rule of thumb that a token is four characters, called "len4" here.

import { bars } from "almanac/charts";
import { countOf, everyTokenizer, tokenizerHeader } from "almanac/counts";
import { groups, least, most, rows, settings, sorted } from "almanac/data";
import { endsOf, marked, marksOf, span } from "almanac/marks";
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
import { listed, number, signed } from "almanac/text";

const TEXT_KINDS = ["code", "prose", "documents"];
const WHOLE_FILE_KINDS = [...TEXT_KINDS, "identifier_per_line"];
const ERROR = "len4_error";
const RULE_OF_THUMB = 4;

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
    text: marked(format(cell[column]), cell),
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

/** Build a language's bar from the chosen corpus, with a whisker that spans all the corpora. */
function barOf({ label, counts }, corpus) {
  const ranked = counts.filter((row) => row.ranked);
  const row = ranked.find((each) => each.corpus === corpus) ?? ranked[0] ?? counts[0];
  const [low, high] = ranked.length > 1 ? endsOf(ranked, ERROR).map((end) => end[ERROR]) : [];
  return { ...row, label: `${label}, ${corpusOf(row.corpus).kind}`, low, high };
}

/** Show the error of dividing characters by four, for each language and kind of content. */
function len4(view) {
  const tokenizer = view.tokenizer();
  const languages = settings.corpora.length ? inEveryCorpus(view, tokenizer) : [];
  const corpus = settings.corpora.length ? view.corpus() : undefined;
  view.corpora = []; // every corpus is behind the ranges, and is credited
  const content = contentRows(WHOLE_FILE_KINDS, { tokenizer });
  const cells = [...content, ...languages.map((language) => barOf(language, corpus))];
  const { showing, plot } = barChart(view, tokenizer, cells, ERROR, signed, {
    title: "The error of characters ÷ 4",
    tickformat: ".0%",
  });
  const ranges = [
    ...languages,
    { label: "your documents", counts: contentRows(["documents"], { tokenizer }) },
    {
      label: "code and identifiers",
      counts: contentRows(["code", "identifier_per_line"], { tokenizer }),
    },
  ]
    .map(({ label, counts }) => [label, counts.filter((row) => row.ranked)])
    .filter(([, counts]) => counts.length)
    .map(([label, counts]) => `${span(counts, ERROR, signed)} for ${label}`);
  const hasWhiskers = cells.some(({ low }) => low !== undefined);
  const texts = languages.flatMap(({ label, counts }) =>
    counts.map((row) => ({ ...row, label: `${label}, ${corpusOf(row.corpus).kind}` })),
  );
  return {
    title: ranges.length
      ? `On ${tokenizerTitle(tokenizer)}, dividing characters by four is off by ${listed(ranges)}`
      : unrankedTitle(tokenizer),
    gist: tokenizer, // the reader's languages only add to the heading
    showing: [
      showing,
      hasWhiskers && "A language's whisker is its range over the kinds of text.",
      settings.sections.content.reversals[tokenizer],
    ]
      .filter(Boolean)
      .join(" "),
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

/** Show the tokens for each kind of identifier. */
function identifiers(view) {
  const tokenizer = view.tokenizer();
  const kind = view.menu("lines", "Counted", [
    ["identifier", "Alone"],
    ["identifier_per_line", "One per line"],
  ]);
  const cells = contentRows([kind], { tokenizer }).map((cell) => ({
    ...cell,
    label: `${cell.label}, ${number(cell.chars / cell.items)} characters`,
    example: rows("samples", { kind: "identifier", name: cell.name })[0]?.text ?? "",
  }));
  const { showing, plot } = barChart(
    view,
    tokenizer,
    cells,
    "tokens_per_item",
    (value) => number(value, 1),
    { title: "Tokens for one identifier" },
  );
  const uuid = cells.find((cell) => cell.name === "uuid4" && cell.ranked);
  const tokensCell = (cell) => ({ text: number(cell.tokens_per_item, 1), row: cell });
  const subject = kind === "identifier" ? "a UUID takes" : "a UUID and its line break take";
  return {
    title: uuid
      ? `On ${tokenizerTitle(tokenizer)}, ${subject} ${marked(tokensCell(uuid).text, uuid)} tokens`
      : `What identifiers take on ${tokenizerTitle(tokenizer)}`,
    showing,
    plot,
    table: {
      header: ["Identifier", "Tokens", "Example"],
      text: [2],
      rows: sorted(cells, (cell) => -cell.tokens_per_item).map((cell) => [
        cell.label,
        tokensCell(cell),
        cell.example,
      ]),
    },
    data: cells.map(record("chars", "tokens", "tokens_per_item", "example")),
  };
}

/** Show the tokens per line, word and character of code and prose. */
function rates(view) {
  const tokenizer = view.tokenizer();
  const cells = contentRows(TEXT_KINDS, { tokenizer });
  const documents = cells.find((cell) => cell.kind === "documents");
  const code = cells.find((cell) => cell.name === "python") ?? cells[0];
  const columns = [
    ["tokens", "Tokens", 0],
    ["tokens_per_line", "Tokens a line", 1],
    ["tokens_per_word", "Tokens a word", 2],
    ["chars_per_token", "Characters a token", 2],
  ];
  if (!code) return { title: `${tokenizerTitle(tokenizer)} didn't count these files` };
  const clause = documents
    ? `the documents in ${documents.name} take ${marked(number(documents.tokens), documents)}`
    : `a line of ${code.label} takes ${marked(number(code.tokens_per_line, 1), code)}`;
  return {
    title: `On ${tokenizerTitle(tokenizer)}, ${clause} tokens`,
    showing: `Counted on ${tokenizerName(tokenizer)}.`,
    table: {
      header: ["Content", "Files", ...columns.map(([, label]) => label)],
      rows: cells.map((row) => [
        row.label,
        number(row.items),
        ...columns.map(([column, , digits]) => ({ text: number(row[column], digits), row })),
      ]),
    },
    data: cells.map(record("items", ...columns.map(([column]) => column))),
  };
}

/** Build a heat map of one column, with a row per content and a column per tokenizer. */
function matrix(corner, cells, column, heat) {
  const cell = (row) => (row ? { text: number(row[column], 2), heat: heat(row), row } : "–");
  return {
    table: {
      header: [corner, ...everyTokenizer().map(tokenizerHeader)],
      rows: [...groups(cells, (row) => `${row.kind} ${row.name}`).values()].map((sameContent) => [
        sameContent[0].label,
        ...everyTokenizer().map((name) => cell(sameContent.find((row) => row.tokenizer === name))),
      ]),
    },
    data: cells.map(record(column)),
  };
}

/** Show the characters per token of each content on every tokenizer. */
function everyRate() {
  const cells = contentRows(WHOLE_FILE_KINDS);
  const ends = [least, most]
    .map((end) =>
      end(
        cells.filter((cell) => cell.ranked),
        (cell) => cell.chars_per_token,
      ),
    )
    .filter(Boolean)
    .map(
      (cell) =>
        `${marked(number(cell.chars_per_token, 2), cell)} characters (${cell.label} on ${tokenizerTitle(cell.tokenizer)})`,
    );
  return {
    title: ends.length
      ? `A token holds from ${ends.join(" to ")}`
      : "No count of this content can be ranked",
    showing:
      "Characters per token. Orange is dearer than four characters a token, and blue cheaper.",
    ...matrix("Content", cells, "chars_per_token", (row) => RULE_OF_THUMB / row.chars_per_token),
  };
}

/** Show how letter case, a leading space and naming style change a word's tokens. */
function spelling(view) {
  const tokenizer = view.tokenizer();
  const cells = contentRows(["spelling"]).map((cell) => ({
    ...cell,
    label: cell.name.replace(/_after_space$/, ", after a space"),
  }));
  const [upper, lower] = ["upper_after_space", "lower_after_space"].map((name) =>
    cells.find((cell) => cell.name === name && cell.tokenizer === tokenizer),
  );
  const tokensText = (cell) => marked(number(cell.tokens_per_item, 2), cell);
  return {
    title:
      upper && lower
        ? `On ${tokenizerTitle(tokenizer)}, a common word after a space takes ${tokensText(upper)} tokens in capitals and ${tokensText(lower)} in lower case`
        : unrankedTitle(tokenizer),
    showing: "Mean tokens for one word or name.",
    ...matrix("Spelling", cells, "tokens_per_item", (row) => row.tokens_per_item),
  };
}

export default { len4, identifiers, "text-rates": rates, "content-table": everyRate, spelling };
