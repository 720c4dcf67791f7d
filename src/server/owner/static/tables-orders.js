// A restaurant's latest orders.

import { el, fill } from "../../chat/dom.js";
import { language, strings } from "../../chat/strings.js";
import { api } from "./api.js";
import { button } from "./controls.js";
import { tableName } from "./tables-cards.js";

const LAST = 20;

export async function ordersView(restaurant) {
  const [words, section] = [strings().tables.orders, el("section", { class: "card stack" })];
  async function load() {
    const orders = await api(`owner/orders?${new URLSearchParams({ restaurant, language, last: LAST })}`);
    return fill(
      section,
      el("div", { class: "bar" }, el("h2", {}, words.title), button(words.refresh, load, { "data-key": "refresh" })),
      orders.length ? el("ul", { class: "latest-orders" }, orders.reverse().map(orderView)) : el("p", { class: "hint" }, words.none),
    );
  }
  return load();
}

function orderView({ table, at, state, lines, total_text }) {
  const time = new Date(at).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const lineText = ({ name, quantity, options }) => `${name}${options.length ? ` (${options.join(", ")})` : ""} × ${quantity}`;
  return el(
    "li",
    {},
    el("div", { class: "bar" }, el("h3", {}, tableName(table)), el("b", {}, total_text)),
    el("p", {}, lines.map(lineText).join(", ")),
    el("p", { class: "hint" }, `${time} · ${strings().tables.orders.states[state]}`),
  );
}
