// The first section: what the same content costs in the reader's language, in tokens and dollars.

import { askCorpus, chosenTexts, countOf, countsOf, everyTokenizer, fewest } from "almanac/counts";
import { least, most, rankOf, rows, settings, sorted } from "almanac/data";
import { forModel, isValid, marked, marksOf } from "almanac/marks";
import { perMillion, priceNotes, sizeOf } from "almanac/money";
import {
  corpusName,
  corpusOf,
  guessNote,
  isTypical,
  missingNote,
  referenceOf,
  style,
  successorNote,
  tokenizerName,
  tokenizerOf,
  tokenizerTitle,
} from "almanac/names";
import { dollars, element, linkTo, listed, number, plural, times } from "almanac/text";
import {
  accuracyNotes,
  caveatFor,
  corporaText,
  corpusBreakdown,
  hasRange,
  isTranslatedEnglish,
  premiumRange,
  rangeClause,
  rangeNote,
  rangeOf,
  translationNote,
  typicalRecord,
  widerNotes,
} from "almanac/typical";

const EQUAL_TEXT = "Prices are of equal text, not of equal quality or equally long answers.";
const hasPrices = () => rows("prices").length > 0;

/** Ask whether to price the text as input or as output. */
const askTokenType = (view) =>
  hasPrices()
    ? view.menu("lane", "Priced as", [
        ["input", "Input"],
        ["output", "Output"],
      ])
    : "input";

/** Return a model's tokens and dollars for a text (`own`), and for the reference's same content. */
function costOf(model, corpus, text, tokenType) {
  const row = forModel(countOf(corpus, text.code, tokenizerOf(model)), model);
  const price = model.priced
    ? rows("prices", { model: model.id, above_tokens: 0 })[0]?.[`${tokenType}_price`]
    : null;
  return {
    model,
    text,
    row,
    price,
    ...(isValid(row) && {
      own: perMillion(row, price),
      reference: perMillion(row, price, "reference_tokens"),
    }),
  };
}

/** Convert a cost to a row for the CSV. */
function record({ model, text, row, own, reference }, tokenType) {
  const per = `per_million_reference_${row ? sizeOf(row).unit : "word"}s`;
  return {
    model: model.id,
    tokenizer: model.tokenizer,
    language: text.label,
    code: text.code,
    [`tokens_${per}`]: own?.tokens,
    [`${tokenType}_usd_${per}`]: own?.usd,
    [`reference_tokens_${per}`]: reference?.tokens,
    [`reference_${tokenType}_usd_${per}`]: reference?.usd,
    premium: own && row.premium,
    ratio_to_baseline: own && row.ratio_to_baseline,
    ...typicalRecord(row),
    ...(hasRange(row) &&
      Object.fromEntries(
        rangeOf(row, own.usd).map((usd, index) => [
          `${tokenType}_usd_${index ? "max" : "min"}`,
          usd,
        ]),
      )),
    stand_in: model.tokenizer ? "" : model.stand_in,
    marks: row ? marksOf(row) : ["not counted"],
  };
}

const unitOf = (corpus) =>
  isTypical(corpus) ? "word" : sizeOf(rows("languages", { corpus })[0]).unit;

/** Say what amount of text the tokens and dollars are for. */
function scaleText(corpus, tokenType) {
  const size = `one million ${referenceOf(corpus).label} ${unitOf(corpus)}s`;
  // A user's corpus has only its name in the config, which doesn't read as a kind of text.
  const name = corpusName(corpus) === corpus ? `the corpus “${corpus}”` : corpusName(corpus);
  const source = isTypical(corpus) ? "" : ` of ${name}`;
  const other = isTranslatedEnglish(corpus) ? "their translation" : "the same content";
  const amount = `${size}${source}, or ${other}`;
  return hasPrices()
    ? `Cost in US dollars of ${amount}, as ${tokenType}.`
    : `Tokens for ${amount}.`;
}

/** Return the warnings about some models' tokenizers and prices. */
const modelWarnings = (models) => [
  ...models.map((model) => guessNote(model)),
  ...models.map(missingNote),
  ...priceNotes(models),
];

/** Name the tokenizer with the fewest tokens, and any that count fewer only by losing text. */
function fewestSentence(corpus, text) {
  const best = fewest(corpus, text.code);
  if (!best.length || everyTokenizer().length < 2) return null;
  const lower = countsOf(corpus, text.code).filter(
    (row) => !row.ranked && isValid(row) && row.tokens < best[0].tokens,
  );
  const unranked = lower.map(({ tokenizer, estimate, preserves_text: keepsText }) => {
    const reason =
      keepsText === false ? "it loses some of the text" : "it can't be tested on the same text";
    return ` ${marked(tokenizerName(tokenizer), { estimate })} counts fewer, but ${reason}.`;
  });
  return element(
    "p",
    { class: "answer" },
    `Of ${plural(everyTokenizer().length, "tokenizer")}, ${text.label} takes the fewest tokens on `,
    element("strong", {}, listed(best.map((row) => tokenizerName(row.tokenizer)))),
    `: ${marked(`${number(perMillion(best[0]).tokens)} tokens`, best)}.`,
    unranked.length > 0 && element("small", {}, ...unranked),
  );
}

/** Build a model's table row. `longest` is the number of tokens that fills a bar. */
function answerRow({ model, row, own, reference }, longest, isReference) {
  const name = {
    text: model.label,
    note: [
      model.maker,
      row?.guess ? `guessed on ${tokenizerTitle(model.stand_in)}` : model.tokenizer,
    ]
      .filter((part) => part && part !== model.label)
      .join(" · "),
  };
  if (!own)
    return [
      name,
      row
        ? { text: "no count", row }
        : { text: "can't be counted", note: "this run lacks its tokenizer" },
      ...(isReference ? [] : ["", ""]),
    ];
  const ratio = {
    text: times(row.premium),
    note: rangeNote(row),
    heat: row.premium,
    row,
  };
  const cell = ({ tokens, usd }, colour) => ({
    ...(Number.isFinite(usd)
      ? {
          text: dollars(usd),
          note: marked(`${number(tokens)} tokens`, {
            estimate: row.estimate,
            preserves_text: row.preserves_text,
          }),
        }
      : { text: `${number(tokens)} tokens`, note: hasPrices() ? "no price" : "" }),
    row,
    bar: tokens / longest,
    colour,
    strong: Boolean(colour),
  });
  return [
    name,
    cell(own, style(row.tokenizer).colour),
    ...(isReference ? [] : [{ ...cell(reference), row: { ...row, few_corpora: false } }, ratio]),
  ];
}

function answerTitle(costs, text, reference) {
  const [first] = costs.filter(({ own }) => own);
  if (!first) return `None of these models has a valid count for ${text.label}`;
  const { model, row, own } = first;
  if (text.code === reference.code)
    return `On ${model.label}, a million ${sizeOf(row).unit}s of ${text.label} take ${marked(number(own.tokens), row)} tokens`;
  const [verb, much] = Number.isFinite(own.usd) ? ["costs", "much"] : ["takes", "many tokens"];
  const comparison = `${verb} ${marked(times(row.premium), row)} as ${much} in ${text.label} as in ${reference.label}`;
  const typically = premiumRange(row).length ? "typically " : "";
  return `On ${model.label}, the same content ${typically}${comparison}${rangeClause(row)}`;
}

/** Say how much text the figures are scaled up from. */
function sampleSizeNote(costs, reference) {
  const { model, row, text } = costs.find(({ own }) => own) ?? {};
  if (!row || isTypical(row.corpus)) return [];
  const size = row.reference_words
    ? ` (${plural(row.reference_words, "word")} of ${reference.label})`
    : "";
  if (text.code === reference.code)
    return [element("p", { class: "note" }, `Scaled from ${plural(row.units, "passage")}${size}.`)];
  const interval = row.premium_low
    ? `On ${model.label}, the premium's 95% interval is ${marked(`${times(row.premium_low)} to ${times(row.premium_high)}`, row)}. That is for more passages of this text, and not for other subjects.`
    : "That is too few for an interval.";
  return [
    element(
      "p",
      { class: "note" },
      `This view counts the words of this corpus alone. Both columns are scaled from the ${plural(row.units, "passage")} that both languages have${size}. ${interval}`,
    ),
  ];
}

/** Name the host whose price is used for each model that is not priced at its own maker. */
function hostsNote(models) {
  const hosted = models.flatMap(({ id, label, maker, own_price: isOwn }) => {
    const host = rows("prices", { model: id })[0]?.provider;
    return host && !isOwn && !maker.startsWith(host) ? [`${host} for ${label}`] : [];
  });
  return hosted.length ? `The prices are those of ${listed(hosted)}.` : "";
}

/** List every priced model, and every tokenizer that no priced model uses. */
function everyModel() {
  const priced = settings.models.filter((model) => model.priced);
  return settings.models.filter(
    (model) => model.priced || !priced.some(({ tokenizer }) => tokenizer === model.tokenizer),
  );
}

/** Say that a corpus lacks a language, and link to the corpora that have it. */
function missingLanguage(language, corpus) {
  if (!language) return { title: "Choose a language" };
  const links = Object.keys(language.texts)
    .filter((other) => !isTypical(other))
    .map((other) =>
      linkTo("answer", { corpus: other }, `See ${language.label} in ${corpusName(other)}`),
    );
  return {
    title: isTypical(corpus)
      ? `${language.label} has no typical figure`
      : `There is no ${language.label} in ${corpusName(corpus)}`,
    showing: isTypical(corpus)
      ? "A typical figure needs a language's standard text, rather than a dialect or another spelling, in one of the corpora that are averaged."
      : "",
    body: links.map((link) => element("p", { class: "answer" }, link)),
  };
}

/** Show one language's cost on each of the reader's models, beside the reference's. */
function answer(view) {
  const languages = view.languages();
  view.below();
  const showAll = view.toggle("every-model", "Show every model");
  const corpus = askCorpus(view);
  const tokenType = askTokenType(view);
  const chosen = view.models();
  const [text] = view.texts(corpus, languages.slice(0, 1));
  if (!text) return missingLanguage(languages[0], corpus);
  const models = showAll ? [...new Set([...chosen, ...everyModel()])] : chosen;
  if (!models.length) return { title: "Choose a model" };

  const reference = referenceOf(corpus);
  const isReference = text.code === reference.code;
  const costs = models.map((model) => costOf(model, corpus, text, tokenType));
  const ordered = sorted(costs, ({ row }) => rankOf(row));
  const longest = Math.max(
    ...costs.flatMap((cost) => (cost.own ? [cost.own.tokens, cost.reference.tokens] : [])),
  );
  const about = corpusOf(corpus).title ? ` The text is ${corpusOf(corpus).title}.` : "";
  const head = (label) => ({ text: label, note: `1M ${reference.label} ${unitOf(corpus)}s` });
  const first = costs.find(({ own }) => own);
  return {
    title: answerTitle(costs, text, reference),
    showing: `${scaleText(corpus, tokenType)} ${hasPrices() ? EQUAL_TEXT : "This run has no prices."}`,
    warnings: [
      caveatFor(first?.row, text.label),
      ...(showAll ? [...models.map(missingNote), ...priceNotes(models)] : modelWarnings(models)),
    ],
    ...(first?.row.corpus_names && { corpora: first.row.corpus_names.split(", ") }),
    after: [
      translationNote(first?.row),
      ...widerNotes([first?.row]),
      ...corpusBreakdown("answer", first?.row, first?.model.label, {
        price: first?.price,
        languages,
      }),
    ].filter(Boolean),
    body: [fewestSentence(corpus, text)].filter(Boolean),
    table: {
      kind: "costs",
      header: isReference
        ? ["Model", head(`In ${text.label}`)]
        : [
            "Model",
            { text: `In ${text.label}`, note: "the same content" },
            head(`In ${reference.label}`),
            { text: "Premium", note: `over ${reference.label}` },
          ],
      rows: ordered.map((cost) => answerRow(cost, longest, isReference)),
    },
    detail: [
      ...sampleSizeNote(costs, reference),
      element(
        "p",
        { class: "note" },
        `Models bill by the token, which is a word or a piece of one, and a tokenizer is what splits a text into them. Bars are tokens, and the model with the fewest comes first, whatever its price.${costs.some(({ row }) => row?.guess) ? " Guesses come last." : ""}${isReference ? "" : ` ${reference.label} is measured on the same passages as your language, so it varies slightly by language.`}${about}`,
      ),
      ...[hostsNote(models), ...new Set(chosen.map(successorNote))]
        .filter(Boolean)
        .map((note) => element("p", { class: "note" }, note)),
    ],
    method: accuracyNotes(models.map(tokenizerOf)),
    data: ordered.map((cost) => record(cost, tokenType)),
  };
}

const amountText = ({ usd, tokens }) =>
  Number.isFinite(usd) ? dollars(usd) : `${number(tokens)} tokens`;

/** Write the heading of the table: about the subject, or else about the two ends. */
function costTableTitle(model, costs, subject, reference) {
  const counted = costs.filter(({ own }) => own);
  if (!counted.length) return `${model.label} has no valid count for these languages`;
  const amount = ({ own, row, text }) => `${marked(amountText(own), row)} in ${text.label}`;
  const start = `On ${model.label}, the same content comes to`;
  const cost = counted.find(({ text }) => text === subject);
  if (cost) {
    const inReference = marked(amountText(cost.reference), { ...cost.row, few_corpora: false });
    return `${start} ${amount(cost)}, and ${inReference} in ${reference.label}`;
  }
  const ends = [...new Set([least, most].map((end) => end(counted, ({ own }) => own.tokens)))];
  return `${start} ${ends.length > 1 ? "between " : ""}${listed(ends.map(amount))}`;
}

/** Show many languages' costs on the reader's models. */
function costTable(view) {
  const { corpus, texts, mine, subject } = chosenTexts(view);
  const tokenType = askTokenType(view);
  const models = view.models();
  if (!texts.length || !models.length)
    return { title: models.length ? "No language matches" : "Choose a model" };
  // Each language is measured on its own passages, so each cell has its own price for the
  // reference. One row for the reference would not match them.
  const reference = referenceOf(corpus);
  const others = texts.filter(({ code }) => code !== reference.code);
  const grid = sorted(others.length ? others : texts, (text) => !mine.includes(text)).map((text) =>
    models.map((model) => costOf(model, corpus, text, tokenType)),
  );
  const cell = ({ row, own, reference: same }) =>
    own
      ? {
          text: amountText(own),
          note: `vs ${marked(amountText(same), { estimate: row.estimate })}`,
          heat: row.premium,
          row,
        }
      : { text: "–", row };
  const nameOf = ({ text, row }) => ({
    text: text.label,
    note: row?.corpora && corporaText(row.corpora),
    strong: mine.includes(text),
  });
  const onFirstModel = grid.map(([cost]) => cost);
  return {
    title: costTableTitle(models[0], onFirstModel, subject, reference),
    showing: `${scaleText(corpus, tokenType)} After “vs” comes ${reference.label}, measured on the same passages. ${hasPrices() ? EQUAL_TEXT : ""}`,
    legend: "The darker a cell, the higher the language's premium on that model.",
    warnings: modelWarnings(models),
    table: {
      kind: "noted-cells",
      header: ["Language", ...models.map(({ label }) => label)],
      rows: grid.map((costs) => [nameOf(costs[0]), ...costs.map(cell)]),
    },
    detail: widerNotes(onFirstModel.map(({ row }) => row)),
    data: grid.flat().map((cost) => record(cost, tokenType)),
  };
}

export default { answer, "cost-table": costTable };
