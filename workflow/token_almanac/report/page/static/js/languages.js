// A language is the same in every corpus. A text is what one corpus has of it: {code, label, id}.

import { settings } from "almanac/data";
import { corpusName, corpusOf, isTypical } from "almanac/names";
import { listed } from "almanac/text";

const byId = (id) => settings.languages.find((language) => language.id === id);
const codeIn = (language, corpus) =>
  language && Object.hasOwn(language.texts, corpus) ? language.texts[corpus] : undefined;

/** The language of a text, as narrowly as it is known. */
export const languageOf = (corpus, code) =>
  settings.languages.findLast((language) => codeIn(language, corpus) === code);
export const textName = (corpus, code) => languageOf(corpus, code)?.label ?? code;
export const textOf = (corpus, code) => ({
  code,
  label: textName(corpus, code),
  id: languageOf(corpus, code)?.id,
});
export const referenceOf = (corpus) => textOf(corpus, corpusOf(corpus).reference);

export function textsOf(corpus) {
  const own = settings.languages.filter((language) => codeIn(language, corpus) !== undefined);
  return [
    ...new Map(
      own.map(({ texts, label, id }) => [texts[corpus], { code: texts[corpus], label, id }]),
    ).values(),
  ];
}

/** A corpus's text of a language, and a note if it has only a near one, or none. */
export function textFor(corpus, language) {
  const code = codeIn(language, corpus);
  if (code !== undefined) return { text: textOf(corpus, code) };
  const elsewhere = Object.keys(language.texts)
    .filter((each) => !isTypical(each))
    .map(corpusName);
  const pointer = elsewhere.length ? ` This run has it in ${listed(elsewhere)}.` : "";
  const near = codeIn(byId(language.parent), corpus);
  if (near !== undefined)
    return {
      text: textOf(corpus, near),
      note: isTypical(corpus)
        ? `${language.label} has no typical figure of its own, so that of ${textName(corpus, near)} is shown.${pointer}`
        : `There is no separate ${language.label} in ${corpusName(corpus)}, so ${textName(corpus, near)} is shown.`,
    };
  if (isTypical(corpus)) return { note: `${language.label} has no typical figure.${pointer}` };
  const reason = Object.hasOwn(language.excluded, corpus)
    ? `was left out of ${corpusName(corpus)}: ${language.excluded[corpus]}`
    : `has no translation in ${corpusName(corpus)}`;
  return { note: `${language.label} ${reason}.${pointer}` };
}

export const firstLanguage = () => byId(settings.firstLanguage);
