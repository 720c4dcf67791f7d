// The order: its lines, its total, and what can be done with it.

import { el, fill } from "./dom.js";
import { pricedView, stepperView, tagsView, warningsOf } from "./parts.js";
import { closeDialogs, confirmFirst, popup } from "./popup.js";
import { format, strings } from "./strings.js";
import { tap } from "./taps.js";

const PARTIES = [2, 3, 4, 5, 6, 7, 8, 9, 10];

const nameOf = (line, table) => table.card(line.dish)?.name ?? line.name;

export function orderPane(table) {
  const element = el("div", { class: "order" });
  let before;
  function update() {
    const now = JSON.stringify([table.order, table.order.lines.map((line) => table.conversation.quantityOf(line))]);
    if (now !== before) fill(element, orderView(table));
    before = now;
  }
  return { element, update };
}

export function lineStepper(line, table) {
  const [name, words] = [nameOf(line, table), strings().taps];
  return stepperView({
    key: line.id,
    name,
    quantity: table.conversation.quantityOf(line),
    least: table.card(line.dish)?.minimum ?? 1,
    set: (quantity) => tap(format(words.set, { name, quantity }), [{ kind: "set", line: line.id, quantity }]),
    remove: () => tap(format(words.remove, { name }), [{ kind: "remove", line: line.id }]),
  });
}

function orderView(table) {
  const [{ lines, total_text }, words] = [table.order, strings()];
  if (!lines.length) return el("p", { class: "empty" }, words.empty_order);
  const button = (text, onclick, style = "") => el("button", { type: "button", class: `pill ${style}`, "data-key": text, onclick }, text);
  return [
    el("ul", { class: "lines" }, lines.map((line) => lineView(line, table))),
    el("p", { class: "total" }, words.total, " ", el("strong", {}, total_text)),
    lines.some(({ price_text }) => !price_text) && el("p", { class: "unpriced" }, words.unpriced),
    el(
      "div",
      { class: "actions" },
      button(words.taps.send, () => inChat(words.taps.send, { kind: "send" }), "solid wide"),
      button(words.split, askHowMany),
      button(words.taps.clear, () => confirmFirst(words.confirm.clear, () => tap(words.taps.clear, [{ kind: "clear" }]))),
    ),
  ];
}

function lineView(line, table) {
  const name = nameOf(line, table);
  // The staff may read another language than the guest.
  const alias = [line.name, ...line.aliases].find((other) => other !== name);
  return el(
    "li",
    {},
    pricedView(name, line.price_text),
    el("p", { class: "about" }, alias && [el("span", { class: "alias" }, alias), " "], line.options.join(", ")),
    lineStepper(line, table),
    tagsView(warningsOf(line)),
  );
}

function askHowMany() {
  const choice = (split) => {
    const onclick = () => inChat(format(strings().taps.split, { split }), { kind: "show_order", split });
    return el("button", { type: "button", class: "pill", onclick }, `${split}`);
  };
  popup(strings().how_many, () => el("div", { class: "parties" }, PARTIES.map(choice)));
}

/** For a tap whose whole point is its reply. */
function inChat(text, command) {
  closeDialogs();
  tap(text, [command]);
}
