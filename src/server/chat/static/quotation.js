// The reply with no model: the passage itself, under the line that says how sure it is.

import { placeView } from "./citations.js";
import { el, icon } from "./dom.js";
import { passageView } from "./passage.js";

export function quotationView(text, { citations, closest }, words) {
  const [opening] = text.split("\n", 1);
  const cited = (citation) => [passageView(withEllipses(citation, text), words), el("p", { class: "place" }, icon("file"), placeView(citation, words))];
  return el(
    "div",
    { class: closest ? "quoted closest" : "quoted" },
    el("p", { class: "label" }, icon(closest ? "unsure" : "quote"), opening),
    citations.map(cited),
  );
}

/** In an older thread, only the reply's text shows that a quote was cut short. */
function withEllipses(citation, text) {
  const { passage, quote } = citation;
  if (passage) return citation;
  return { ...citation, quote: [`…${quote}…`, `…${quote}`, `${quote}…`].find((cut) => text.includes(`“${cut}”`)) ?? quote };
}
