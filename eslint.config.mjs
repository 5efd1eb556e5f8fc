const browser = [
  "Blob", "DecompressionStream", "IntersectionObserver", "Option", "Plotly", "Response", "URL",
  "URLSearchParams", "XMLSerializer", "addEventListener", "atob", "document", "getComputedStyle",
  "history", "innerWidth", "location", "matchMedia", "scrollBy", "setTimeout",
];
const errors = [
  "eqeqeq", "no-const-assign", "no-dupe-keys", "no-duplicate-imports", "no-eval", "no-implied-eval",
  "no-shadow", "no-undef", "no-unreachable", "no-unused-vars", "no-var", "prefer-const",
];

export default [{
  languageOptions: { globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) },
  rules: {
    ...Object.fromEntries(errors.map((rule) => [rule, "error"])),
    // Users' text must stay text.
    "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
  },
}];
