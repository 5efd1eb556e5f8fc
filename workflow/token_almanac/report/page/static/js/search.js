// Finding a language by any common name, tag or script.

const fold = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
const wordsOf = (text) =>
  fold(text)
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean);
const AND = /(?:^|\s)(?:and|or|&|\+)(?:\s|$)/i;
const EXACT = 2; // ranks below this name one language

function locale(tag) {
  try {
    return new Intl.Locale(
      tag
        .replace("@latin", "-Latn")
        .replaceAll("_", "-")
        .replace(/^zh-(?=yue|cmn)/i, ""),
    );
  } catch {
    return null; // not a tag
  }
}

/** What the browser calls a tag, in English and in the language itself. */
function browserNames(tag) {
  if (!locale(tag)) return [];
  const speakers = /^[a-z]{2}(-|$)|^yue/.test(tag) ? [tag] : [];
  return [["en", "dialect"], ["en", "standard"], ...speakers.map((own) => [own, "dialect"])]
    .map(([language, languageDisplay]) => namer(language, languageDisplay).of(tag))
    .filter(Boolean);
}

const namers = new Map();
function namer(language, languageDisplay) {
  const key = `${language} ${languageDisplay}`;
  if (!namers.has(key))
    namers.set(
      key,
      new Intl.DisplayNames([language], { type: "language", languageDisplay, fallback: "none" }),
    );
  return namers.get(key);
}

const known = new WeakMap();
function namesOf(language) {
  if (!known.has(language)) {
    const { label, names, tag } = language;
    known.set(language, [label, ...names, ...browserNames(tag)].map(wordsOf));
  }
  return known.get(language);
}

/** 0 for the very tag, more for each part that differs, and undefined for another language. */
function tagDistance(language, term, asked) {
  if (
    [language.id, ...Object.values(language.texts)].some(
      (code) => code.toLowerCase() === term.toLowerCase(),
    )
  )
    return language.parent ? 0 : 0.01;
  const first = term.toLowerCase().split(/[-_@]/)[0];
  if (
    !asked ||
    !language.codes.includes(
      /^zh-/i.test(term) || !language.codes.includes(first) ? asked.language : first,
    )
  )
    return undefined;
  const own = locale(language.tag);
  if (!own) return 0.5;
  const region = own.region === asked.region ? 0 : own.region ? 0.2 : 0.1;
  return 0.02 + region + (own.maximize().script === asked.maximize().script ? 0 : 0.4);
}

function rank(language, term, asked) {
  const words = wordsOf(term);
  const same = (name) => name.length === words.length && words.every((word) => name.includes(word));
  const names = namesOf(language);
  // "ga" is Irish before it is Ga, but "Mon" is Mon before it is Mongolian.
  if (term.length > 2 && same(names[0])) return -1;
  const distance = tagDistance(language, term, asked);
  if (distance !== undefined) return distance;
  if (names.some(same)) return 1;
  if (same(wordsOf(language.script))) return 2;
  const starts = (name) => words.every((word) => name.some((each) => each.startsWith(word)));
  if (!language.parent && names[0].join(" ").startsWith(words.join(" "))) return 3;
  if (names.some(starts)) return 4;
  return term.length > 3 && names.some((name) => name.join(" ").includes(words.join(" ")))
    ? 5
    : undefined;
}

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const REGIONS = ["419", ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second))];
const regional = new Map();

/** The tag of a name such as "Canadian French" or "French (Canada)", for a language of the run. */
function regionalTag(languages, term) {
  const words = wordsOf(term);
  const key = (name) => wordsOf(name).sort().join(" ");
  for (const { tag, label } of languages) {
    if (words.length < 2 || !/^[a-z]{2}$/.test(tag) || !words.includes(fold(label))) continue;
    if (!regional.has(tag))
      regional.set(
        tag,
        new Map(
          REGIONS.map((region) => `${tag}-${region}`).flatMap((each) =>
            ["dialect", "standard"].map((kind) => [key(namer("en", kind).of(each) ?? ""), each]),
          ),
        ),
      );
    if (regional.get(tag).has(key(term))) return regional.get(tag).get(key(term));
  }
  return undefined;
}

function matches(languages, text) {
  const found = matchesOf(languages, text.trim());
  const tag = !(found[0]?.rank < EXACT) && regionalTag(languages, text);
  return tag ? matchesOf(languages, tag) : found;
}

function matchesOf(languages, term) {
  if (!wordsOf(term).length) return [];
  const asked = /^[a-z]{2,3}([-_@]|$)/i.test(term) ? locale(term) : null;
  return languages
    .map((language) => ({ language, rank: rank(language, term, asked) }))
    .filter((each) => each.rank !== undefined)
    .sort((a, b) => a.rank - b.rank);
}

/** The languages that a few typed letters may mean, the likeliest first. */
export const suggest = (languages, text) => matches(languages, text).map((each) => each.language);

/** The one language that a whole name or tag means. */
export function identify(languages, text) {
  const [best] = matches(languages, text);
  return best?.rank < EXACT ? best.language : undefined;
}

/** A list's terms, between commas or "and". One within a name, as in "Arabic, Standard", is part of it. */
export function termsOf(languages, text) {
  const terms = [];
  for (const part of text
    .split(/[,;，、]/)
    .flatMap((each) =>
      AND.test(each) && !suggest(languages, each).length ? each.split(AND) : [each],
    )
    .map((each) => each.trim())
    .filter(Boolean)) {
    const joined = `${terms.at(-1)}, ${part}`;
    const isName =
      terms.length &&
      languages.some(({ names }) => names.some((name) => fold(name).startsWith(fold(joined))));
    if (isName) terms[terms.length - 1] = joined;
    else terms.push(part);
  }
  return terms;
}

/** What a list of names, tags and scripts selects, those that it names outright, and the terms that select nothing. */
export function filter(languages, text) {
  const selections = termsOf(languages, text).map((term) => {
    const all = matches(languages, term);
    const ofScript = languages.filter(({ script }) => fold(script) === fold(term));
    const one = all[0]?.rank < EXACT ? [all[0].language, ...ofScript] : null;
    const named = one?.[0] ?? (all.length === 1 ? all[0].language : undefined);
    return {
      term,
      named,
      found: one ?? (ofScript.length ? ofScript : all.map((each) => each.language)),
    };
  });
  return {
    found: [...new Set(selections.flatMap(({ found }) => found))],
    named: selections.map(({ named }) => named).filter(Boolean),
    unknown: selections.filter(({ found }) => !found.length).map(({ term }) => term),
  };
}
