// The menu's dishes, to mark sold out and back.

import { el, fill } from "../../chat/dom.js";
import { format, language, strings } from "../../chat/strings.js";
import { button, field } from "../../owner/static/controls.js";
import { ignoreTaps } from "./board.js";
import { call } from "./server.js";

const MOST_ROWS = 200;

const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");

export async function showDishes(element) {
  fill(element);
  const [words, dishes] = [strings().dishes, await call("dishes")];
  // Sorted once, so that no row moves when it is marked.
  dishes.sort((a, b) => b.sold_out - a.sold_out);
  const input = el("input", { type: "search", autocomplete: "off", oninput: search });
  const [list, count] = [el("ul", { class: "card dishes" }), el("p", { class: "hint", role: "status" })];
  function search() {
    const wanted = folded(input.value);
    const found = dishes.filter((dish) => [...dish.aliases, ...Object.values(dish.section)].some((text) => folded(text).includes(wanted)));
    fill(list, found.slice(0, MOST_ROWS).map((dish) => rowView(el("li", { class: "bar" }), dish))).hidden = !found.length;
    count.textContent = found.length > MOST_ROWS ? format(words.more, { most: MOST_ROWS }) : found.length ? words.hint : words.none;
  }
  search();
  fill(element, el("h2", {}, words.title), field(words.search, input), count, list);
}

function rowView(row, dish) {
  const [words, name] = [strings().dishes, dish.name[language]];
  const label = dish.sold_out ? words.bring_back : words.mark;
  const toggle = async () => {
    await call("dishes", { dish: dish.key, sold_out: !dish.sold_out });
    dish.sold_out = !dish.sold_out;
    ignoreTaps(rowView(row, dish));
  };
  const about = dish.sold_out ? el("b", { class: "warning danger" }, dish.sold_out_in_menu ? words.in_menu : words.sold_out) : dish.section[language];
  return fill(
    row,
    el("p", {}, el("b", {}, name), " ", el("span", { class: "hint" }, about)),
    !dish.sold_out_in_menu && button(label, toggle, { kind: dish.sold_out ? "solid" : "", "aria-label": `${label}: ${name}`, "data-key": dish.key }),
  );
}
