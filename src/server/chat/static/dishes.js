// Dishes as cards, with their prices, allergens and warnings.

import { add } from "./adding.js";
import { el, icon } from "./dom.js";
import { pricedView, tagsView, tagView, warningsOf } from "./parts.js";
import { format } from "./strings.js";

/** The reply, with cards in place of its list of dishes. A line that says more than its card would is kept. */
export function withCards(text, dishes, words, paragraph) {
  const lines = text.split("\n");
  const lineOf = ({ name, price_text }) => `- ${name}${price_text ? `: ${price_text}` : ""}`;
  const listed = dishes.filter((dish) => lines.includes(lineOf(dish)));
  const card = (dish) => cardView(dish, words, addButton(dish, words));
  const cards = (some) => some.length > 0 && el("ul", { class: "dishes", "aria-label": words.dishes }, some.map(card));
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

export function cardView(dish, words, control) {
  const { name, aliases, description, price_text, sold_out, warnings, available = !sold_out } = dish;
  const closed = !available && tagView("plain", "no", dish.unavailable_text || words.sold_out);
  return el(
    "li",
    { class: `dish${warnings.length ? " ruled-out" : ""}${available ? "" : " sold-out"}` },
    pricedView(name, price_text),
    (aliases[0] || description) &&
      el("p", { class: "about" }, aliases[0] && [el("span", { class: "alias" }, aliases[0]), " "], description),
    el("div", { class: "dish-foot" }, el("div", {}, allergensView(dish, words), tagsView([...warningsOf(dish), closed].filter(Boolean))), control),
  );
}

/** A card that an earlier release stored has no key. */
export function addButton(dish, words) {
  const attributes = { type: "button", class: "pill add", "data-key": "add", "aria-label": format(words.add_dish, dish) };
  return dish.key && dish.available && el("button", { ...attributes, onclick: () => add(dish) }, icon("plus"), words.add);
}

function allergensView({ allergens, has_allergen_data }, words) {
  if (!allergens) return null;
  const levels = Object.entries(words.levels).flatMap(([level, template]) => {
    const labels = allergens.filter((allergen) => allergen.level === level).map(({ label }) => label);
    return labels.length ? format(template, { labels: labels.join(", ") }) : [];
  });
  const remark = has_allergen_data ? !levels.length && words.none_listed : el("strong", {}, words.no_data);
  return el("p", { class: "allergens" }, levels.join(" "), " ", remark);
}
