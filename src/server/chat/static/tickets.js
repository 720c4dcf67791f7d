// What the table has sent to the staff, and whether it can send at all. Only the server's word changes either.

import { asGuest } from "./guest.js";
import { codeFor, MEAL_MS, seatAt } from "./seat.js";
import { keep, recall } from "./storage.js";
import { language } from "./strings.js";

const POLL_MS = 3_000;
const LATE_MS = 30_000;
// The server's limit on one request.
const MOST_IDS = 100;

/** The table's name and these tickets, each with its `age` by the server's clock, since a phone's may be wrong. */
export async function askAbout(assistantId, ids, options) {
  const response = await asGuest("chat/tickets", { body: { assistant_id: assistantId, ids, language }, ...options });
  const { table, sent } = await response.json();
  const now = Date.parse(response.headers.get("Date")) || Date.now();
  return { table, sent: sent.map((ticket) => ({ ...ticket, age: now - Date.parse(ticket.at) })) };
}

export const forgetTickets = (assistantId) => keep(`tickets.${assistantId}`, null);

export const isOpen = ({ state }) => ["sent", "accepted"].includes(state);

export class Tickets {
  /** The table's name, `null` if nothing can be sent from here, or `undefined` until the server has said. */
  table;
  /** The last request failed, so the states may be old. */
  isStale = false;
  #known = new Map();
  #followed = null;
  #requests = 0;
  #timer = null;
  #isClosed = false;

  constructor(conversation, onChange) {
    Object.assign(this, { conversation, onChange, assistantId: conversation.thread.assistantId });
    this.key = `tickets.${this.assistantId}`;
    if (codeFor(this.assistantId)) this.table = recall(`visit.${this.assistantId}`)?.table;
    document.onvisibilitychange = () => this.#ask();
  }

  /** This meal's, oldest first. `status` is the state, but for one that no one has acted on, whether they got it. */
  get all() {
    const kept = this.#kept;
    return [...this.#known.values()]
      .filter(({ since }) => Date.now() - since < MEAL_MS)
      .sort((one, other) => Date.parse(one.at) - Date.parse(other.at))
      .map((ticket) => ({ ...ticket, status: statusOf(ticket), isDismissed: kept[ticket.id]?.isDismissed }));
  }

  dismiss(id) {
    keep(this.key, { ...this.#kept, [id]: { isDismissed: true } });
    this.onChange();
  }

  /** Ask the server again after each reply, and in each language. */
  follow() {
    const reply = this.conversation.messages.findLast(({ answer }) => answer?.order);
    const now = `${language} ${reply?.id}`;
    if (now === this.#followed) return;
    this.#followed = now;
    if (!this.add(reply?.answer.order) && (seatAt(this.assistantId) || recall(this.key))) this.#ask();
  }

  /** An order may have been stored long ago, so the server is asked about all that is new in it. Says whether it was. */
  add({ table = null, sent = [] } = {}) {
    const fresh = sent.filter(({ id }) => !this.#known.has(id));
    for (const ticket of fresh) {
      const at = Date.parse(ticket.at);
      this.#known.set(ticket.id, { ...ticket, since: Date.now() - at > MEAL_MS ? at : Date.now() });
    }
    // They are kept apart from the thread, since a new conversation must not hide an order that is on its way.
    if (fresh.length) keep(this.key, { ...Object.fromEntries(fresh.map(({ id }) => [id, {}])), ...this.#kept });
    const isNews = fresh.length > 0 || table !== (this.table ?? null);
    if (isNews) this.#ask();
    return isNews;
  }

  close() {
    this.#isClosed = true;
  }

  get #kept() {
    return recall(this.key) ?? {};
  }

  async #ask() {
    clearTimeout(this.#timer);
    // With no guest, asking would start a new one, before this one has been told.
    if (document.hidden || this.#isClosed || !recall("guest")) return;
    const request = ++this.#requests;
    const ids = Object.keys(this.#kept).slice(-MOST_IDS);
    const answer = await askAbout(this.assistantId, ids, { unnoticed: true }).catch(() => null);
    if (request !== this.#requests) return;
    this.isStale = !answer;
    if (answer) this.#take(answer, ids);
    if (this.all.some(isOpen) || (this.isStale && codeFor(this.assistantId))) this.#timer = setTimeout(() => this.#ask(), POLL_MS);
    this.onChange();
  }

  #take({ table, sent }, ids) {
    this.table = table;
    for (const id of ids) {
      const [before, ticket] = [this.#known.get(id), sent.find((each) => each.id === id)];
      if (ticket) this.#known.set(id, { ...ticket, since: Date.now() - ticket.age });
      else if (before && isOpen(before)) this.#known.set(id, { ...before, state: "lost" });
    }
  }
}

function statusOf({ state, received, since }) {
  if (state !== "sent") return state;
  if (received) return "received";
  return Date.now() - since > LATE_MS ? "late" : "waiting";
}
