import { heldOut, oddTexts, published } from "almanac/sections/languages/checks";
import { agreement } from "almanac/sections/languages/kinds";
import { migration } from "almanac/sections/languages/migration";
import { premiumTable, premiums } from "almanac/sections/languages/premiums";
import { languageGroups, scripts, spread, summary } from "almanac/sections/languages/summaries";

export default {
  premiums,
  "premium-table": premiumTable,
  published,
  summary,
  spread,
  groups: languageGroups,
  scripts,
  migration,
  agreement,
  "held-out": heldOut,
  "odd-texts": oddTexts,
};
