// The page's entry point, which templates/page.html calls.

import { settings, unpack } from "almanac/data";
import * as downloads from "almanac/downloads";
import * as exports from "almanac/export";
import * as figures from "almanac/figures";
import * as navigation from "almanac/navigation";
import * as state from "almanac/state";

/** Load the data and the scripts of the named sections, and show what the URL asks for. */
export async function start(names) {
  await unpack();
  const sections = await Promise.all(names.map((name) => import(`almanac/sections/${name}`)));
  const drawFunctions = Object.assign({}, ...sections.map((section) => section.default));
  for (const { id } of settings.figures) figures.add(id, drawFunctions[id]);
  for (const section of sections) section.start?.();
  document.documentElement.classList.add("unpacked");
  figures.watchWindow();
  downloads.start();
  navigation.start();
  state.start(navigation.show);
  // For `almanac export`, and for anyone who scripts the page.
  globalThis.almanac = { figures: exports.figures, figure: exports.figure };
  document.documentElement.classList.add("ready");
}
