// The table's bar, with its name and the button that calls the staff, and the state of what was sent to them.

import { byId, el, icon, redraw } from "./dom.js";
import { dropInvitation, isMember } from "./guest.js";
import { isOver, seatAt } from "./seat.js";
import { format, language, strings } from "./strings.js";
import { tap } from "./taps.js";
import { isOpen } from "./tickets.js";

const LOOKS = {
  waiting: ["caution", "clock"],
  late: ["danger", "warning"],
  lost: ["danger", "warning"],
  refused: ["danger", "no"],
  received: ["calm", "tick"],
  accepted: ["calm", "tick"],
  finished: ["plain", "tick"],
};

const lookOf = ({ kind, status }) => LOOKS[status === "waiting" && kind === "emergency" ? "late" : status];

export function goOnAsGuest() {
  dropInvitation();
  location.reload();
}

/** `tickets` is missing for an assistant that is no waiter. */
export function showService(tickets, isNewVisit) {
  const notice = tickets && (tickets.table ? isNewVisit && "new_visit" : whyNoTable(tickets));
  redraw(byId("seat"), [language, tickets?.table, notice], () => [tickets?.table && tableView(tickets.table), notice && noticeView(notice)]);
  const rows = tickets ? numbered(tickets.all).filter(isNews) : [];
  const isStale = Boolean(tickets?.isStale && rows.some(isOpen));
  const isUrgent = (ticket) => lookOf(ticket)[0] === "danger";
  rows.reverse().sort((one, other) => isUrgent(other) - isUrgent(one));
  for (const strip of document.querySelectorAll(".tickets")) {
    redraw(strip, [language, isStale, rows.map(({ id, status }) => [id, status])], () => [
      isStale && el("p", { class: "ticket caution" }, icon("warning"), strings().tickets.stale),
      rows.map((ticket) => rowView(ticket, () => tickets.dismiss(ticket.id))),
    ]);
    // It may scroll.
    strip.tabIndex = rows.length ? 0 : -1;
  }
}

/** Each with its place among those of its kind. */
export const numbered = (tickets) =>
  tickets.map((ticket, at) => ({ ...ticket, number: tickets.slice(0, at + 1).filter(({ kind }) => kind === ticket.kind).length }));

export const titleOf = (ticket) => format(strings().tickets[ticket.kind].title, ticket);

export function stateOf(ticket) {
  const [style, symbol] = lookOf(ticket);
  const { tickets } = strings();
  return { style, symbol, text: tickets[ticket.kind][ticket.status] ?? tickets[ticket.status] };
}

function isNews(ticket, at, all) {
  const later = all.slice(at + 1);
  if (ticket.isDismissed && !isOpen(ticket)) return false;
  if (ticket.status === "finished") return !later.length;
  return ticket.kind === "order" || !later.some(({ kind }) => kind === ticket.kind);
}

function rowView(ticket, dismiss) {
  const { style, symbol, text } = stateOf(ticket);
  const label = format(strings().tickets.dismiss, { title: titleOf(ticket) });
  return el(
    "p",
    { class: `ticket ${style}`, "data-kind": ticket.kind },
    icon(symbol),
    el("span", {}, el("strong", {}, titleOf(ticket)), " ", text),
    !isOpen(ticket) && el("button", { type: "button", "data-key": ticket.id, "aria-label": label, onclick: dismiss }, icon("remove")),
  );
}

function tableView(name) {
  const words = strings();
  const onclick = () => tap(words.seat.call_staff, [{ kind: "call_staff" }], { first: true });
  return el(
    "div",
    { class: "column" },
    // A name such as "Window" or "Table 3" needs no word before it.
    el("strong", { dir: "auto" }, /^[a-z]?-?\d[\d-]*$/i.test(name) ? format(words.seat.table, { name }) : name),
    el("button", { type: "button", class: "pill", "data-key": "call", onclick }, icon("bell"), words.seat.call_staff),
  );
}

function whyNoTable({ assistantId, table }) {
  const seat = seatAt(assistantId);
  if (!seat) return null;
  if (isOver(seat)) return "over";
  if (isMember()) return "member";
  return (seat.isReplaced || table === null) && "replaced";
}

function noticeView(notice) {
  const words = strings();
  const way = notice === "member" && el("button", { type: "button", class: "pill", onclick: goOnAsGuest }, words.ways.as_guest);
  return el("p", { class: "seat-notice", role: "status" }, words.seat[notice], way);
}
