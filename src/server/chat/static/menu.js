// The whole menu, by section. A section's dishes are drawn when it is opened, a page at a time.

import { hasOptions } from "./adding.js";
import { addButton, cardView } from "./dishes.js";
import { el, fill, icon, pauseTaps } from "./dom.js";
import { lineStepper } from "./order.js";
import { format, strings } from "./strings.js";

const PAGE = 40;

/** The pane's element, and `update`, which leaves the guest's place in it alone. */
export function menuPane(table) {
  const [notice, list] = [el("div", { class: "notice" }), el("div", { class: "sections" })];
  /** For each section that is open, by its place, how many dishes it shows. */
  const opened = new Map([[0, PAGE]]);
  let drawn;
  /** For each card on the page, the function that brings its button up to date. */
  let updates = [];

  function card(dish) {
    const control = el("div", { class: "control" });
    let before;
    const update = () => {
      const lines = table.order.lines.filter((line) => line.dish === dish.key);
      const now = JSON.stringify(lines.map((line) => [line, table.conversation.quantityOf(line)]));
      if (now === before) return;
      // The second tap of a double tap on Add would land on plus.
      if (before === "[]") pauseTaps(control);
      before = now;
      fill(control, controlView(dish, lines, table));
    };
    update();
    updates.push(update);
    return cardView(dish, strings(), control);
  }

  function section({ name, dishes }, at) {
    const cards = el("ul", { class: "dishes" });
    const more = el("button", { type: "button", class: "pill more", hidden: "" }, strings().show_more);
    const draw = (count) => {
      opened.set(at, count);
      cards.append(...dishes.slice(cards.children.length, count).map(card));
      more.hidden = count >= dishes.length;
    };
    more.onclick = () => {
      const count = cards.children.length;
      draw(count + PAGE);
      Object.assign(cards.children[count], { tabIndex: -1 }).focus();
    };
    const ontoggle = ({ target }) => (target.open ? draw(cards.children.length || PAGE) : opened.delete(at));
    if (opened.has(at)) draw(opened.get(at));
    const title = [el("h3", {}, name || strings().dishes), el("small", {}, `${dishes.length}`), icon("open")];
    return el("details", { open: opened.has(at) ? "" : undefined, ontoggle }, el("summary", {}, title), cards, more);
  }

  function update() {
    const { view, unmarked } = table;
    const items = el("ul", {}, unmarked.map((text) => el("li", { dir: "auto" }, text)));
    fill(notice, unmarked.length > 0 && [el("p", {}, strings().unmarked), items]);
    if (view === drawn) return updates.forEach((each) => each());
    [drawn, updates] = [view, []];
    const notes = [...view.notes, strings().waiter.note].map((note) => el("li", {}, note));
    fill(list, view.sections.map(section), el("ul", { class: "notes" }, notes));
  }

  return { element: el("div", {}, notice, list), update, isReady: () => Boolean(table.view) };
}

function controlView(dish, lines, table) {
  if (lines.length === 1 && dish.available && !hasOptions(dish)) return lineStepper(lines[0], table);
  const count = lines.reduce((sum, { quantity }) => sum + quantity, 0);
  return [count > 0 && el("small", {}, format(strings().in_order, { count })), addButton(dish, strings())];
}
