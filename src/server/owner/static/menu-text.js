// How the parts of a menu are written on the page.

import { format, language, strings } from "../../chat/strings.js";

export const LEVELS = ["contains", "may_contain", "removable"];

export const words = () => strings().menu;

export const say = (key, values) => format(words()[key], values);

export const count = (key, number) => format((number === 1 && words()[`${key}_one`]) || words()[key], { count: number.toLocaleString(language) });

/** A word that isn't a known food stays as it is. */
export const foods = (ids, labels) => ids.map((id) => labels[id]?.[language] ?? id).join(", ");

export const unknownText = (word) => (word === "?" ? words().unproven : say("unknown_word", { word }));

export const declared = (holder) => holder.marks.filter((mark) => mark.basis === "declared");

/** Data on crustaceans is data on shrimp. */
export const coveredBy = (covers, allergens) => Object.keys(allergens).filter((id) => covers.includes(id) || covers.includes(allergens[id]));

export function pricesText(prices) {
  const amount = (text) => Number(text).toLocaleString(language, { minimumFractionDigits: Math.min(text.split(".")[1]?.length ?? 0, 3) });
  return prices.map((price) => `${price.label} ${amount(price.amount)}`.trim()).join(" / ") || words().no_price;
}

export function editionText({ at, dishes }) {
  return `${new Date(at).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" })} · ${count("dishes", dishes)}`;
}
