// Small parts that dishes and the lines of the order share.

import { el, icon } from "./dom.js";
import { format, strings } from "./strings.js";

// The server's limit on one line.
const MOST_OF_A_DISH = 999;

export const tagView = (kind, symbol, text) => el("span", { class: `tag ${kind}` }, icon(symbol), text);

export const tagsView = (tags) => tags.length > 0 && el("span", { class: "tags" }, tags);

export const warningsOf = ({ warnings = [] }) =>
  warnings.map(({ level, text }) => tagView(level === "contains" ? "danger" : "caution", "warning", text));

export const pricedView = (name, price) =>
  el(
    "p",
    { class: "dish-line" },
    el("span", { class: "dish-name" }, name),
    price && [el("span", { class: "leader" }), el("span", { class: "price" }, price)],
  );

/** Minus, a number and plus. At the `least`, minus calls `remove` if there is one. */
export function stepperView({ key = "", name, quantity, least, set, remove }) {
  const words = strings();
  const step = (role, label, symbol, onclick) =>
    el(
      "button",
      { type: "button", "data-key": `${role} ${key}`, "aria-label": format(label, { name }), "aria-disabled": !onclick, onclick },
      icon(symbol),
    );
  return el(
    "span",
    { class: "stepper" },
    quantity <= least && remove
      ? step("less", words.remove, "bin", remove)
      : step("less", words.fewer, "minus", quantity > least ? () => set(quantity - 1) : undefined),
    el("b", {}, `${quantity}`),
    step("more", words.more, "plus", quantity < MOST_OF_A_DISH ? () => set(quantity + 1) : undefined),
  );
}
