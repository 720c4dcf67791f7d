// Help. The numbers come with the page, so they show with no connection.

import { el, icon, redraw } from "./dom.js";
import { callsView } from "./reply.js";
import { strings } from "./strings.js";
import { tap } from "./taps.js";

export function helpPane({ tickets }) {
  const element = el("div", { class: "help" });
  return { element, update: () => redraw(element, Boolean(tickets.table), () => helpView(tickets.table)) };
}

function helpView(table) {
  const words = strings();
  const labels = table ? words.seat : words.taps;
  const button = (kind, symbol, style) => {
    const onclick = () => tap(labels[kind], [{ kind }], { first: true });
    return el("button", { type: "button", class: `pill ${style}`, "data-key": kind, onclick }, icon(symbol), labels[kind]);
  };
  return [
    el("div", { class: "emergency" }, el("p", {}, words.if_unwell), el("p", { class: "calls" }, callsView(words))),
    button("emergency", "warning", "danger"),
    button("call_staff", "bell", ""),
    el("p", { class: "notes" }, table ? words.seat.do_not_wait : words.calls_no_one),
  ];
}
