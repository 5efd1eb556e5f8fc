// What the vocabularies hold: scripts, numbers, odd tokens, and one another.

import { around, bars, figure, multiple } from "almanac/charts";
import { everyTokenizer, headOf } from "almanac/counts";
import { distinct, most, rows, settings, sorted } from "almanac/data";
import { marked, marksOf } from "almanac/marks";
import { corpusName, style, tokenizerName, tokenizerTitle } from "almanac/names";
import { escape, listed, number, percent, plural, times } from "almanac/text";

const NO_TOKENS = 0.3; // where a logarithmic axis has its zero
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
        ` Left out: ${listed(absent.filter((row) => row.left_out === why).map((row) => tokenizerName(row.tokenizer)))} (${why}).`,
    )
    .join("");
}

/** The names that fit beside their points without covering another name or point. */
function placeNames(points, size) {
  const boxes = points.map(({ left, top }) => [left - 4, top - 4, left + 4, top + 4]);
  const isFree = ([a, b, c, d]) =>
    a >= 0 && c <= size.width && !boxes.some(([e, f, g, h]) => a < g && e < c && b < h && f < d);
  return points.map(({ script, left, top }) => {
    const wide = script.length * size.letter;
    const places = {
      "middle right": [left + 6, top - 6, left + 6 + wide, top + 6],
      "middle left": [left - 6 - wide, top - 6, left - 6, top + 6],
      "top center": [left - wide / 2, top - 18, left + wide / 2, top - 6],
      "bottom center": [left - wide / 2, top + 6, left + wide / 2, top + 18],
    };
    const [position, box] = Object.entries(places).find(([, each]) => isFree(each)) ?? [];
    if (box) boxes.push(box);
    return position;
  });
}

function scatter(view, tokenizer, cells) {
  const height = 440;
  const [xs, ys] = [
    cells.map((cell) => cell.tokens || NO_TOKENS),
    cells.map((cell) => cell.median_premium),
  ];
  const [across, up] = [[NO_TOKENS / 1.6, 4 * Math.max(10, ...xs)], around([1, ...ys], 1.15)];
  const size = { width: view.width - 71, letter: view.narrow ? 5.6 : 6.2 };
  const along = (value, [low, high]) => Math.log(value / low) / Math.log(high / low);
  const positions = placeNames(
    cells.map(({ script }, at) => ({
      script,
      left: size.width * along(xs[at], across),
      top: (height - 58) * (1 - along(ys[at], up)),
    })),
    size,
  );
  const trace = {
    type: "scatter",
    mode: "markers+text",
    x: xs,
    y: ys,
    text: cells.map((cell, at) => (positions[at] ? escape(marked(cell.script, cell.counts)) : "")),
    textposition: positions.map((position) => position ?? "middle right"),
    textfont: { size: view.narrow ? 10 : 11 },
    marker: {
      color: style(tokenizer).colour,
      size: 8,
      symbol: cells.map((cell) => (marksOf(cell.counts).length ? "circle-open" : "circle")),
    },
    hovertext: cells.map((cell) =>
      escape(
        `${cell.script}: ${plural(cell.tokens, "token")}, ${marked(times(cell.median_premium), cell.counts)}`,
      ),
    ),
    hoverinfo: "text",
  };
  const ticks = [1, 10, 100, 1e3, 1e4, 1e5];
  return figure(view, [trace], {
    height,
    x: {
      title: "The script's tokens (log scale)",
      log: true,
      range: across,
      tickvals: [NO_TOKENS, ...ticks],
      ticktext: ["none", ...ticks.map((tick) => number(tick))],
    },
    y: { title: "Median premium (log scale)", log: true, range: up, format: multiple },
  });
}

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
      `The ${number(about(tokenizer).size)} tokens of ${tokenizerName(tokenizer)}${priced.length ? `, beside each script's premium in ${corpusName(corpus)}` : ""}.` +
      (priced.length < paid.length
        ? " A script has no premium where any of its texts is invalid."
        : "") +
      leftOut(),
    plot: priced.length
      ? scatter(view, tokenizer, priced)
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

function overlap(view) {
  const tokenizer = view.tokenizer(studied());
  const byId =
    view.menu("vocabulary-match", "Match by", [
      ["spelling", "Spelling"],
      ["id", "Spelling and id"],
    ]) === "id";
  const part = (row) => (byId ? row.same_id / about(row.tokenizer).size : row.share);
  const whole = (value) => percent(value > 0.99 && value < 1 ? 0.99 : value); // 100% means all
  const cell = (one) => (other) =>
    rows("vocabulary_overlap", { tokenizer: one, other_tokenizer: other }).map((row) => ({
      text: whole(part(row)),
      heat: 8 ** -(part(row) ** 2),
    }))[0] ?? "";
  const nearest = most(rows("vocabulary_overlap", { other_tokenizer: tokenizer }), part);
  return {
    title: `${whose(tokenizer)} has ${whole(part(nearest))} of the tokens of ${tokenizerTitle(nearest.tokenizer)}${byId ? " under the same id" : ""}`,
    showing: `The share of each row's tokens that the column also has${byId ? ", under the same id" : ""}.${leftOut()}`,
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
