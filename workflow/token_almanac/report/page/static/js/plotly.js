// Plotly is large, so it is run only when a plot is first drawn.

import { file } from "almanac/data";
import { element } from "almanac/text";

export function plotly() {
  if (!globalThis.Plotly) document.head.append(element("script", {}, file("plotly.js")));
  return globalThis.Plotly;
}
