// What a scan does to the conversation that the browser already has.

import { el } from "./dom.js";
import { isMember } from "./guest.js";
import { popup } from "./popup.js";
import { changeSeat, isOver, seatAt } from "./seat.js";
import { keep, recall } from "./storage.js";
import { strings } from "./strings.js";
import { askAbout, forgetTickets } from "./tickets.js";
import { isExpiry } from "./trouble.js";

/** A scan at another table, or for another meal, starts a new conversation. Says whether an old one was left. */
export async function arrive(thread, shown) {
  const id = thread.assistantId;
  const seat = seatAt(id);
  if (!seat?.isNew || isOver(seat) || isMember()) return false;
  // If the server no longer knows the guest, a new one starts, and the page names the allergies that were lost.
  const { table } = await askAbout(id, []).catch((trouble) => (isExpiry(trouble) ? askAbout(id, []) : Promise.reject(trouble)));
  const visit = recall(`visit.${id}`);
  // Names are compared, since a table's code may be replaced during a meal.
  const isNewVisit = table !== null && (visit?.table !== table || isOver(visit));
  const hasLeft = isNewVisit && (await leave(thread, shown));
  if (table !== null) keep(`visit.${id}`, { table, at: seat.at });
  changeSeat(seat.code, { isNew: false });
  return hasLeft;
}

async function leave(thread, shown) {
  const messages = await thread.messages().catch((trouble) => (isExpiry(trouble) ? [] : Promise.reject(trouble)));
  const { guest, order } = messages.findLast(({ answer }) => answer?.guest)?.answer ?? {};
  if (order?.lines.length && order.state !== "sent" && (await wantsToKeep(order.lines))) return false;
  // The waiter remembers a need beyond its conversation only once it is confirmed.
  shown.notHeard((guest?.chips ?? []).filter(({ confirmed }) => confirmed === false));
  const hadOne = Boolean(thread.id);
  forgetTickets(thread.assistantId);
  thread.forget();
  shown.restart();
  return hadOne;
}

/** Closing the dialog loses nothing. */
async function wantsToKeep(lines) {
  const words = strings().confirm.unsent;
  let wants = true;
  const content = (close) => [
    el("p", { id: "unsent" }, words.text),
    el("ul", { class: "unsent" }, lines.map(({ name, quantity }) => el("li", {}, `${quantity} × ${name}`))),
    el(
      "div",
      { class: "actions" },
      el("button", { type: "button", class: "pill", onclick: close }, words.keep),
      el("button", { type: "button", class: "pill solid", onclick: () => ((wants = false), close()) }, words.drop),
    ),
  ];
  await popup(words.title, content, "unsent");
  return wants;
}
