import { bill } from "almanac/sections/requests/bill";
import { parts } from "almanac/sections/requests/parts";
import { logTools, tools } from "almanac/sections/requests/tools";

export default {
  "request-bill": bill,
  "request-tools": tools,
  "request-parts": parts,
  "request-log-tools": logTools,
};
