// The order: its lines, its total, and what can be done with it. Under it, the orders that were sent.

import { byId, el, pauseTaps, redraw } from "./dom.js";
import { pricedView, stepperView, tagsView, tagView, warningsOf } from "./parts.js";
import { closeDialogs, confirmFirst, popup } from "./popup.js";
import { numbered, stateOf, titleOf } from "./service.js";
import { format, language, strings } from "./strings.js";
import { tap } from "./taps.js";

const PARTIES = [2, 3, 4, 5, 6, 7, 8, 9, 10];

const nameOf = (line, table) => table.card(line.dish)?.name ?? line.name;

export function orderPane(table) {
  const [unsent, sent] = [el("div"), el("div")];
  function update() {
    const { order, tickets, conversation } = table;
    const orders = numbered(tickets.all).filter(({ kind }) => kind === "order").reverse();
    const quantities = order.lines.map((line) => conversation.quantityOf(line));
    redraw(unsent, [order.lines, order.total_text, quantities, tickets.table, orders.length], () => orderView(table, orders.length > 0));
    redraw(sent, orders.map(({ id, status, lines }) => [id, status, lines]), () => orders.map(sentView));
  }
  return { element: el("div", { class: "order" }, unsent, sent), update };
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

function orderView(table, hasSent) {
  const [{ lines, total_text }, words] = [table.order, strings()];
  const button = (text, onclick, style = "") => el("button", { type: "button", class: `pill ${style}`, "data-key": text, onclick }, text);
  const openMenu = () => (pauseTaps(), byId("sheet-dock").querySelector("[data-pane=menu]").click());
  if (!lines.length) return el("p", { class: "empty" }, hasSent ? button(words.order_more, openMenu) : words.empty_order);
  const send = (table.tickets.table ? words.seat : words.taps).send;
  return [
    el("ul", { class: "lines" }, lines.map((line) => lineView(line, table))),
    el("p", { class: "total" }, words.total, " ", el("strong", {}, total_text)),
    lines.some(({ price_text }) => !price_text) && el("p", { class: "unpriced" }, words.unpriced),
    el(
      "div",
      { class: "actions" },
      button(send, () => inChat(send, { kind: "send" }), "solid wide"),
      button(words.split, askHowMany),
      button(words.taps.clear, () => confirmFirst(words.confirm.clear, () => tap(words.taps.clear, [{ kind: "clear" }]))),
    ),
    !table.tickets.table && el("p", { class: "notes" }, words.show_to_staff),
  ];
}

function sentView(ticket) {
  const { style, symbol, text } = stateOf(ticket);
  const time = new Date(ticket.at).toLocaleTimeString(language, { timeStyle: "short" });
  const line = ({ name, quantity, options, price_text }) =>
    el("li", {}, pricedView(`${quantity} × ${name}`, price_text), el("p", { class: "about" }, options.join(", ")));
  return el(
    "div",
    { class: "sent" },
    el("h3", {}, titleOf(ticket), " ", el("time", {}, time)),
    tagsView([tagView(style, symbol, text)]),
    el("ul", {}, ticket.lines.map(line)),
    pricedView(strings().total, ticket.total_text),
  );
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
  pauseTaps();
  tap(text, [command]);
}
