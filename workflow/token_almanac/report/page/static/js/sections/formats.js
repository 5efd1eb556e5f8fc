import { bySize, ranking, renderings } from "almanac/sections/formats/dataset";
import { inLanguages } from "almanac/sections/formats/languages";
import { everyFormat } from "almanac/sections/formats/overview";

export default {
  "format-ranking": ranking,
  "format-sizes": bySize,
  "format-table": everyFormat,
  renderings,
  "format-languages": inLanguages,
};
