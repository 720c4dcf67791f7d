// Numbered sources, each of which opens to its quote.

import { el, icon } from "./dom.js";
import { format } from "./strings.js";

export function citationsView(citations, words) {
  const items = citations.map(({ source, page, quote }, at) =>
    el(
      "li",
      {},
      el(
        "details",
        {},
        el(
          "summary",
          {},
          el("span", { class: "number" }, `${at + 1}`),
          el("span", { class: "source" }, source),
          page && el("span", { class: "page" }, format(words.page, { page })),
          icon("open"),
        ),
        el("blockquote", {}, quote),
      ),
    ),
  );
  return el("ol", { class: "citations", "aria-label": words.sources }, items);
}

/** The text, with each `[n]` that names a source in `list` made a button that opens it. */
export function withMarkers(text, list, words) {
  return text.split(/( ?\[\d+\])/).map((part) => {
    const number = part.match(/^ ?\[(\d+)\]$/)?.[1];
    const source = list?.children[number - 1]?.firstChild;
    if (!source) return part;
    const onclick = () => {
      source.open = true;
      source.firstChild.focus({ preventScroll: true });
      source.scrollIntoView({ block: "nearest" });
    };
    return el("button", { type: "button", class: "number", "aria-label": format(words.source, { number }), onclick }, number);
  });
}
