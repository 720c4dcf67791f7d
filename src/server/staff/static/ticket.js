// One ticket's card.

import { el } from "../../chat/dom.js";
import { format, language, strings } from "../../chat/strings.js";
import { agreed, button } from "../../owner/static/controls.js";

export const KINDS = ["emergency", "allergy", "call", "order"];

const tableName = (name) => (/^\d+$/.test(name) ? format(strings().table, { name }) : name);

export function ageText(milliseconds) {
  const minutes = Math.floor(milliseconds / 60_000);
  const [amount, unit] = minutes < 60 ? [minutes, "minute"] : minutes < 1440 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  return minutes < 1 ? strings().just_now : new Intl.RelativeTimeFormat(language).format(-Math.floor(amount), unit);
}

/** `change(ticket, state)` is what its buttons do. */
export function ticketParts(ticket, change) {
  const [words, lines] = [strings(), ticket.lines[language]];
  return [
    el(
      "div",
      { class: "heading" },
      el("h2", {}, el("span", { class: "kind" }, words.kinds[ticket.kind]), " ", tableName(ticket.table)),
      el("p", { class: "hint" }, el("time", { datetime: ticket.at }), " · ", el("b", {}, words.states[ticket.state])),
    ),
    el(
      "div",
      { class: "stack content" },
      ticket.note && el("blockquote", {}, ticket.note),
      needsView(ticket),
      ticket.kind === "allergy" && el("p", {}, lines.length ? words.conflicts : words.no_conflicts),
      lines.length > 0 && el("ul", { class: "lines" }, lines.map(lineView)),
      ticket.kind === "order" && el("p", { class: "total" }, words.total, " ", el("b", {}, ticket.total_text[language])),
    ),
    actionsView(ticket, change),
  ];
}

function needsView({ needs, has_unnamed_allergy }) {
  const words = strings();
  const named = (kind) => needs.filter((need) => need.kind === kind).map(needText);
  const allergies = [...named("allergies"), ...(has_unnamed_allergy ? [words.unnamed_allergy] : [])];
  const row = (kind, texts, style) =>
    texts.length > 0 && el("p", { class: `notice ${style}` }, `${words.needs[kind]}: `, el("b", {}, texts.join(", ")));
  return el(
    "div",
    { class: "needs" },
    row("allergies", allergies, "allergies") || el("p", { class: "notice untold" }, words.no_allergy),
    row("diets", named("diets"), "caution"),
    row("avoids", named("avoids"), "caution"),
  );
}

function needText({ label, whose, is_late }) {
  const { people, told_late } = strings();
  const remarks = [...whose.map((person) => people[person] ?? person), ...(is_late ? [told_late] : [])];
  return remarks.length ? `${label[language]} (${remarks.join(", ")})` : label[language];
}

function lineView({ name, aliases, quantity, options, warnings, price }) {
  const alias = aliases.find((other) => other !== name);
  return el(
    "li",
    {},
    el("b", { class: "quantity" }, `${quantity} ×`),
    el(
      "div",
      {},
      el("p", {}, el("b", {}, name), alias && [" ", el("span", { class: "hint" }, alias)]),
      options.length > 0 && el("p", {}, options.join(", ")),
      price === null && el("p", { class: "hint" }, strings().unpriced),
      warnings.map(({ level, text }) => el("p", { class: `warning ${level === "contains" ? "danger" : "caution"}` }, text)),
    ),
  );
}

function actionsView(ticket, change) {
  const [words, { id, kind, state }] = [strings(), ticket];
  // A call takes one tap. The others are seen first, and stay in sight until they are dealt with.
  const next = state === "sent" && kind !== "call" ? "accepted" : "finished";
  const refuse = async () => {
    const title = format(words.refusing.title, { table: tableName(ticket.table) });
    if (await agreed({ ...words.refusing, title })) await change(ticket, "refused");
  };
  return el(
    "div",
    { class: "actions" },
    button(words.buttons[kind][next], () => change(ticket, next), { kind: state === "sent" ? "solid" : "", "data-key": id }),
    kind === "order" && button(words.refusing.yes, refuse, { kind: "danger" }),
  );
}
