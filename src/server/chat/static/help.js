// Help. The numbers come with the page, so they show with no connection.

import { el, icon } from "./dom.js";
import { callsView } from "./reply.js";
import { strings } from "./strings.js";
import { tap } from "./taps.js";

export function helpPane() {
  const words = strings();
  const button = (kind, symbol, style) => {
    const onclick = () => tap(words.taps[kind], [{ kind }], { first: true });
    return el("button", { type: "button", class: `pill ${style}`, onclick }, icon(symbol), words.taps[kind]);
  };
  const element = el(
    "div",
    { class: "help" },
    el("div", { class: "emergency" }, el("p", {}, words.if_unwell), el("p", { class: "calls" }, callsView(words))),
    button("emergency", "warning", "danger"),
    button("call_staff", "bell", ""),
    el("p", { class: "notes" }, words.calls_no_one),
  );
  return { element, update() {} };
}
