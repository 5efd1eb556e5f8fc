// What identifiers, code and prose cost, and where len/4 goes wrong.

import { bars } from "almanac/charts";
import { countOf, everyTokenizer, headOf } from "almanac/counts";
import { groups, least, most, rows, settings, sorted } from "almanac/data";
import { referenceOf, textFor } from "almanac/languages";
import { marked, marksOf } from "almanac/marks";
import { corpusOf, everyCorpus, spoken, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { endsOf, span } from "almanac/sections/ranges";
import { listed, number, signed } from "almanac/text";

const TEXTS = ["code", "prose", "documents"];
const WHOLE = [...TEXTS, "identifier_per_line"];
const ERROR = "len4_error";
const FOLKLORE = 4;

const cellsOf = (kinds, wanted) =>
  rows("content", wanted)
    .filter((row) => kinds.includes(row.kind) && row.tokens)
    .map((row) => ({ ...row, label: spoken(row.name) }));
const record =
  (...columns) =>
  (row) => ({
    content: row.label,
    tokenizer: row.tokenizer,
    ...Object.fromEntries(columns.map((column) => [column, row[column]])),
    marks: marksOf(row),
  });
const nothingOn = (tokenizer) => `None of this can be ranked on ${tokenizerTitle(tokenizer)}`;

function ranking(view, tokenizer, cells, column, format, x) {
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

/** The reference and the reader's languages, each with its rows in every corpus that has it. */
function inEveryCorpus(view, tokenizer) {
  const references = everyCorpus().map((corpus) =>
    countOf(corpus, corpusOf(corpus).reference, tokenizer),
  );
  const own = view.languages().map((language) => ({
    label: language.label,
    counts: everyCorpus().map((corpus) =>
      countOf(corpus, textFor(corpus, language).text?.code, tokenizer),
    ),
  }));
  const reference = {
    label: referenceOf(everyCorpus()[0]).label,
    counts: references.filter((row) => row?.iso639_3 === references[0]?.iso639_3),
  };
  const found = [reference, ...own.filter(({ label }) => label !== reference.label)].map(
    ({ label, counts }) => ({ label, counts: counts.filter((row) => row?.tokens) }),
  );
  for (const { label, counts } of found)
    if (!counts.length)
      view.warn(`This run has no count of ${label} on ${tokenizerTitle(tokenizer)}.`);
  return found.filter(({ counts }) => counts.length);
}

/** A language's bar is of the chosen corpus, if that has it. Its whisker spans them all. */
function barOf({ label, counts }, corpus) {
  const sound = counts.filter((row) => row.ranked);
  const row = sound.find((each) => each.corpus === corpus) ?? sound[0] ?? counts[0];
  const [low, high] = sound.length > 1 ? endsOf(sound, ERROR).map((end) => end[ERROR]) : [];
  return { ...row, label: `${label}, ${corpusOf(row.corpus).kind}`, low, high };
}

function len4(view) {
  const tokenizer = view.tokenizer();
  const languages = settings.corpora.length ? inEveryCorpus(view, tokenizer) : [];
  const corpus = settings.corpora.length ? view.corpus() : undefined;
  view.corpora = []; // every corpus is behind the ranges, and is credited
  const content = cellsOf(WHOLE, { tokenizer });
  const cells = [...content, ...languages.map((language) => barOf(language, corpus))];
  const { showing, plot } = ranking(view, tokenizer, cells, ERROR, signed, {
    title: "The error of characters ÷ 4",
    tickformat: ".0%",
  });
  const ranges = [
    ...languages,
    { label: "your documents", counts: cellsOf(["documents"], { tokenizer }) },
    {
      label: "code and identifiers",
      counts: cellsOf(["code", "identifier_per_line"], { tokenizer }),
    },
  ]
    .map(({ label, counts }) => [label, counts.filter((row) => row.ranked)])
    .filter(([, counts]) => counts.length)
    .map(([label, counts]) => `${span(counts, ERROR, signed)} for ${label}`);
  const spans = cells.some(({ low }) => low !== undefined);
  const texts = languages.flatMap(({ label, counts }) =>
    counts.map((row) => ({ ...row, label: `${label}, ${corpusOf(row.corpus).kind}` })),
  );
  return {
    title: ranges.length
      ? `On ${tokenizerTitle(tokenizer)}, dividing characters by four is off by ${listed(ranges)}`
      : nothingOn(tokenizer),
    gist: tokenizer, // the reader's languages only add to the heading
    showing: [
      showing,
      spans && "A language's whisker is its range over the kinds of text.",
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

function identifiers(view) {
  const tokenizer = view.tokenizer();
  const kind = view.menu("lines", "Counted", [
    ["identifier", "Alone"],
    ["identifier_per_line", "One per line"],
  ]);
  const cells = cellsOf([kind], { tokenizer }).map((cell) => ({
    ...cell,
    label: `${cell.label}, ${number(cell.chars / cell.items)} characters`,
    example: rows("samples", { kind: "identifier", name: cell.name })[0]?.text ?? "",
  }));
  const { showing, plot } = ranking(
    view,
    tokenizer,
    cells,
    "tokens_per_item",
    (value) => number(value, 1),
    { title: "Tokens for one identifier" },
  );
  const uuid = cells.find((cell) => cell.name === "uuid4" && cell.ranked);
  const each = (cell) => ({ text: number(cell.tokens_per_item, 1), row: cell });
  return {
    title: uuid
      ? `On ${tokenizerTitle(tokenizer)}, a UUID${kind === "identifier" ? "" : " and its line break"} ${kind === "identifier" ? "takes" : "take"} ${marked(each(uuid).text, uuid)} tokens`
      : `What identifiers take on ${tokenizerTitle(tokenizer)}`,
    showing,
    plot,
    table: {
      header: ["Identifier", "Tokens", "Example"],
      text: [2],
      rows: sorted(cells, (cell) => -cell.tokens_per_item).map((cell) => [
        cell.label,
        each(cell),
        cell.example,
      ]),
    },
    data: cells.map(record("chars", "tokens", "tokens_per_item", "example")),
  };
}

function rates(view) {
  const tokenizer = view.tokenizer();
  const cells = cellsOf(TEXTS, { tokenizer });
  const own = cells.find((cell) => cell.kind === "documents");
  const code = cells.find((cell) => cell.name === "python") ?? cells[0];
  const columns = [
    ["tokens", "Tokens", 0],
    ["tokens_per_line", "Tokens a line", 1],
    ["tokens_per_word", "Tokens a word", 2],
    ["chars_per_token", "Characters a token", 2],
  ];
  if (!code) return { title: `${tokenizerTitle(tokenizer)} didn't count these files` };
  return {
    title: `On ${tokenizerTitle(tokenizer)}, ${own ? `the documents in ${own.name} take ${marked(number(own.tokens), own)}` : `a line of ${code.label} takes ${marked(number(code.tokens_per_line, 1), code)}`} tokens`,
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

/** A heat map of one column, with a row for each content and a column for each tokenizer. */
function matrix(corner, cells, column, heat) {
  const cell = (row) => (row ? { text: number(row[column], 2), heat: heat(row), row } : "–");
  return {
    table: {
      header: [corner, ...everyTokenizer().map(headOf)],
      rows: [...groups(cells, (row) => `${row.kind} ${row.name}`).values()].map((own) => [
        own[0].label,
        ...everyTokenizer().map((name) => cell(own.find((row) => row.tokenizer === name))),
      ]),
    },
    data: cells.map(record(column)),
  };
}

function everyRate() {
  const cells = cellsOf(WHOLE);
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
    ...matrix("Content", cells, "chars_per_token", (row) => FOLKLORE / row.chars_per_token),
  };
}

function spelling(view) {
  const tokenizer = view.tokenizer();
  const cells = cellsOf(["spelling"]).map((cell) => ({
    ...cell,
    label: cell.name.replace(/_after_space$/, ", after a space"),
  }));
  const [upper, lower] = ["upper_after_space", "lower_after_space"].map((name) =>
    cells.find((cell) => cell.name === name && cell.tokenizer === tokenizer),
  );
  const said = (cell) => marked(number(cell.tokens_per_item, 2), cell);
  return {
    title:
      upper && lower
        ? `On ${tokenizerTitle(tokenizer)}, a common word after a space takes ${said(upper)} tokens in capitals and ${said(lower)} in lower case`
        : nothingOn(tokenizer),
    showing: "Mean tokens for one word or name.",
    ...matrix("Spelling", cells, "tokens_per_item", (row) => row.tokens_per_item),
  };
}

export default { len4, identifiers, "text-rates": rates, "content-table": everyRate, spelling };
