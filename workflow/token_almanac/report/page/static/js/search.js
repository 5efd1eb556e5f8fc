// Find the languages that match what the reader types: a name in any language, a tag or a script.
//
// This only searches the list that languages/index.py built from the tables' tags. It never decides
// which language a text is in.

/** Remove accents and letter case. */
const normalize = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
const wordsOf = (text) =>
  normalize(text)
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean);
const AND = /(?:^|\s)(?:and|or|&|\+)(?:\s|$)/i;
const EXACT = 2; // a match that scores below this names one language outright

function parseLocale(tag) {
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

/** List the browser's names for a tag, in English and in the language itself. */
function browserNames(tag) {
  if (!parseLocale(tag)) return [];
  const nativeTags = /^[a-z]{2}(-|$)|^yue/.test(tag) ? [tag] : [];
  return [["en", "dialect"], ["en", "standard"], ...nativeTags.map((native) => [native, "dialect"])]
    .map(([language, languageDisplay]) => displayNames(language, languageDisplay).of(tag))
    .filter(Boolean);
}

const namers = new Map();
function displayNames(language, languageDisplay) {
  const key = `${language} ${languageDisplay}`;
  if (!namers.has(key))
    namers.set(
      key,
      new Intl.DisplayNames([language], { type: "language", languageDisplay, fallback: "none" }),
    );
  return namers.get(key);
}

const namesCache = new WeakMap();

/** List every name of a language as an array of words, its display name first. */
function namesOf(language) {
  if (!namesCache.has(language)) {
    const { label, names, tag } = language;
    // "中文" is the name of zh, which a bare search should take as zh-Hans.
    const tags = new Set([tag, tag.replace(/-Hans$/, "")]);
    namesCache.set(language, [label, ...names, ...[...tags].flatMap(browserNames)].map(wordsOf));
  }
  return namesCache.get(language);
}

/** Score a typed tag: 0 if it is exact, more if its region or script differs, else undefined. */
function tagDistance(language, term, asked) {
  const lower = term.toLowerCase();
  const labels = [language.id, ...Object.values(language.texts)];
  if (labels.some((label) => label.toLowerCase() === lower)) return language.parent ? 0 : 0.01;
  if (!asked) return undefined;
  // Prefer the code as typed, since the browser rewrites some (iw to he). In zh-yue it is the second.
  const typedCode = lower.split(/[-_@]/)[0];
  const code =
    language.codes.includes(typedCode) && !/^zh-/.test(lower) ? typedCode : asked.language;
  if (!language.codes.includes(code)) return undefined;
  const actual = parseLocale(language.tag);
  if (!actual) return 0.5;
  const region = actual.region === asked.region ? 0 : actual.region ? 0.2 : 0.1;
  return 0.02 + region + (actual.maximize().script === asked.maximize().script ? 0 : 0.4);
}

/**
 * Score how well a term matches a language. Lower is better, and undefined is no match.
 *
 * In order: its display name, its tag, another name, its script, a prefix, and a substring.
 */
function matchScore(language, term, asked) {
  const words = wordsOf(term);
  const hasSameWords = (name) =>
    name.length === words.length && words.every((word) => name.includes(word));
  const names = namesOf(language);
  // "ga" is Irish before it is Ga, but "Mon" is Mon before it is Mongolian.
  if (term.length > 2 && hasSameWords(names[0])) return -1;
  const distance = tagDistance(language, term, asked);
  if (distance !== undefined) return distance;
  if (names.some(hasSameWords)) return 1;
  if (hasSameWords(wordsOf(language.script))) return 2;
  const hasPrefixes = (name) => words.every((word) => name.some((each) => each.startsWith(word)));
  if (!language.parent && names[0].join(" ").startsWith(words.join(" "))) return 3;
  if (names.some(hasPrefixes)) return 4;
  return term.length > 3 && names.some((name) => name.join(" ").includes(words.join(" ")))
    ? 5
    : undefined;
}

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const REGIONS = ["419", ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second))];
const regionalTags = new Map();

/** Convert a name such as "Canadian French" or "French (Canada)" to its tag, fr-CA. */
function regionalTag(languages, term) {
  const words = wordsOf(term);
  const key = (name) => wordsOf(name).sort().join(" ");
  for (const { tag, label } of languages) {
    if (words.length < 2 || !/^[a-z]{2}$/.test(tag) || !words.includes(normalize(label))) continue;
    if (!regionalTags.has(tag))
      regionalTags.set(
        tag,
        new Map(
          REGIONS.map((region) => `${tag}-${region}`).flatMap((each) =>
            ["dialect", "standard"].map((kind) => [
              key(displayNames("en", kind).of(each) ?? ""),
              each,
            ]),
          ),
        ),
      );
    if (regionalTags.get(tag).has(key(term))) return regionalTags.get(tag).get(key(term));
  }
  return undefined;
}

/** List the matches for a term, best first. A regional name is also tried as its tag. */
function matches(languages, text) {
  const found = scoreAll(languages, text.trim());
  const tag = !(found[0]?.rank < EXACT) && regionalTag(languages, text);
  return tag ? scoreAll(languages, tag) : found;
}

function scoreAll(languages, term) {
  if (!wordsOf(term).length) return [];
  const asked = /^[a-z]{2,3}([-_@]|$)/i.test(term) ? parseLocale(term) : null;
  return languages
    .map((language) => ({ language, rank: matchScore(language, term, asked) }))
    .filter((each) => each.rank !== undefined)
    .sort((a, b) => a.rank - b.rank);
}

/** List the languages that a few typed letters may mean, the likeliest first. */
export const suggest = (languages, text) => matches(languages, text).map((each) => each.language);

/** Return the one language that a whole name or tag means, if there is one. */
export function identify(languages, text) {
  const [best] = matches(languages, text);
  return best?.rank < EXACT ? best.language : undefined;
}

/** Split a typed list at commas and "and", except inside a name such as "Arabic, Standard". */
export function termsOf(languages, text) {
  const splitAtAnd = (part) =>
    AND.test(part) && !suggest(languages, part).length ? part.split(AND) : [part];
  const parts = text
    .split(/[,;，、]/)
    .flatMap(splitAtAnd)
    .map((part) => part.trim())
    .filter(Boolean);
  const terms = [];
  for (const part of parts) {
    const joined = `${terms.at(-1)}, ${part}`;
    const isName =
      terms.length &&
      languages.some(({ names }) =>
        names.some((name) => normalize(name).startsWith(normalize(joined))),
      );
    if (isName) terms[terms.length - 1] = joined;
    else terms.push(part);
  }
  return terms;
}

/**
 * Apply a typed list of names, tags and scripts.
 *
 * Return all the languages that are `found`, those `named` outright, and the `unknown` terms.
 */
export function filter(languages, text) {
  const selections = termsOf(languages, text).map((term) => {
    const all = matches(languages, term);
    const ofScript = languages.filter(({ script }) => normalize(script) === normalize(term));
    const exact = all[0]?.rank < EXACT ? [all[0].language, ...ofScript] : null;
    const named = exact?.[0] ?? (all.length === 1 ? all[0].language : undefined);
    return {
      term,
      named,
      found: exact ?? (ofScript.length ? ofScript : all.map((each) => each.language)),
    };
  });
  return {
    found: [...new Set(selections.flatMap(({ found }) => found))],
    named: selections.map(({ named }) => named).filter(Boolean),
    unknown: selections.filter(({ found }) => !found.length).map(({ term }) => term),
  };
}
