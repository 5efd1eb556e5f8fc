import * as blocks from "almanac/blocks";
import content from "almanac/content";
import { unpack } from "almanac/data";
import * as downloads from "almanac/downloads";
import formats from "almanac/formats";
import lab from "almanac/lab";
import languages from "almanac/languages";
import planner from "almanac/planner";
import * as state from "almanac/state";
import tokens from "almanac/tokens";

await unpack();
document.documentElement.classList.add("scripted");
state.start();
blocks.start({ ...languages, ...tokens, ...formats, ...content, ...lab, ...planner });
downloads.start();
state.goToAnchor();
document.documentElement.classList.add("ready");
