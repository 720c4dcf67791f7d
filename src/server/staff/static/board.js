// The list of tickets, kept still for whoever is using it.

import { byId, el, pauseTaps, redraw } from "../../chat/dom.js";
import { language } from "../../chat/strings.js";
import { ageText, ticketParts } from "./ticket.js";

const IN_USE_MS = 10_000;
/** Longer than it takes to see that something has moved, and to hold a finger back. */
const SETTLING_MS = 700;

let lastUse = { at: performance.now() };

for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) {
  addEventListener(type, ({ target }) => (lastUse = { at: performance.now(), card: target.closest?.(".ticket") }), { passive: true });
}

export const isInUse = () => performance.now() - lastUse.at < IN_USE_MS;

export const ignoreTaps = (element) => pauseTaps(element, SETTLING_MS);

const topOf = (card) => card.querySelector(".actions").getBoundingClientRect().top;

function isInSight(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom > document.querySelector("header").offsetHeight && top < innerHeight;
}

/** Scrolls by as much as is added above the card in use. Any card that still moves, or changes, ignores taps a moment. */
export function showTickets(list, tickets, change) {
  const before = new Map([...list.children].map((card) => [card, topOf(card)]));
  const wasInSight = new Set([...list.children].filter(isInSight));
  const cards = tickets.map((ticket) => cardOf(list, ticket, change));
  const inSight = cards.filter((card) => wasInSight.has(card));
  for (const card of before.keys()) if (!cards.includes(card)) card.remove();
  // A card that stays is never taken out of the page, which would end a tap on it.
  cards.forEach((card, at) => list.children[at] === card || list.insertBefore(card, list.children[at] ?? null));
  const anchor = inSight.includes(lastUse.card) ? lastUse.card : inSight[0];
  if (anchor && list === byId("tickets")) scrollBy(0, topOf(anchor) - before.get(anchor));
  for (const card of cards) if (!(Math.abs(topOf(card) - before.get(card)) < 2)) ignoreTaps(card);
}

function cardOf(list, ticket, change) {
  const card = list.children.namedItem(ticket.id) ?? el("li", { id: ticket.id });
  card.className = `card ticket ${ticket.kind} ${ticket.state}`;
  redraw(card, [language, { ...ticket, received: null }], () => (ignoreTaps(card), ticketParts(ticket, change)));
  return card;
}

export function showAges(now) {
  for (const time of document.querySelectorAll("time")) time.textContent = ageText(now - Date.parse(time.dateTime));
}
