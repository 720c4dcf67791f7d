// Dishes as cards, with their prices and warnings.

import { el, icon } from "./dom.js";

/** The reply, with cards in place of its list of dishes. A line that says more than its card would is kept. */
export function withCards(text, dishes, words, paragraph) {
  const lines = text.split("\n");
  const lineOf = ({ name, price_text }) => `- ${name}${price_text ? `: ${price_text}` : ""}`;
  const listed = dishes.filter((dish) => lines.includes(lineOf(dish)));
  const cards = (some) =>
    some.length > 0 && el("ul", { class: "dishes", "aria-label": words.dishes }, some.map((dish) => card(dish, words)));
  if (!listed.length) return [paragraph(text), cards(dishes)];

  const replaced = listed.map(lineOf);
  const start = lines.findIndex((line) => replaced.includes(line));
  const opening = lines.slice(0, start);
  const closing = lines.slice(start).filter((line) => !replaced.includes(line));
  const [before, after] = [opening, closing].map((part) => part.join("\n").trim());
  // A dish that was refused must not stand under "you might like these".
  const others = dishes.filter((dish) => !listed.includes(dish));
  return [cards(others), before && paragraph(before), cards(listed), after && paragraph(after)];
}

function card({ name, aliases, description, price_text, sold_out, warnings }, words) {
  const tag = (kind, symbol, text) => el("li", { class: `tag ${kind}` }, icon(symbol), text);
  const tags = [
    ...warnings.map(({ level, text }) => tag(level === "contains" ? "danger" : "caution", "warning", text)),
    ...(sold_out ? [tag("plain", "no", words.sold_out)] : []),
  ];
  return el(
    "li",
    { class: `dish${warnings.length ? " ruled-out" : ""}${sold_out ? " sold-out" : ""}` },
    el(
      "p",
      { class: "dish-line" },
      el("span", { class: "dish-name" }, name),
      price_text && [el("span", { class: "leader" }), el("span", { class: "price" }, price_text)],
    ),
    (aliases[0] || description) &&
      el("p", { class: "about" }, aliases[0] && [el("span", { class: "alias" }, aliases[0]), " "], description),
    tags.length > 0 && el("ul", { class: "tags" }, tags),
  );
}
