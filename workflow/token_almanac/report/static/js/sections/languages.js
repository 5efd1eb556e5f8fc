import { agreement, migration } from "almanac/sections/languages/pairs";
import { premiumTable, premiums } from "almanac/sections/languages/premiums";
import { languageGroups, scripts, spread, summary } from "almanac/sections/languages/summaries";

export default {
  premiums,
  "premium-table": premiumTable,
  summary,
  spread,
  groups: languageGroups,
  scripts,
  migration,
  agreement,
};
