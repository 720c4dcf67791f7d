// The table as the waiter knows it: its needs, its order, and the menu marked for those needs.

import { asGuest } from "./guest.js";
import { Trouble } from "./http.js";
import { isAmong, knownNeeds } from "./shown.js";
import { language } from "./strings.js";
import { Tickets } from "./tickets.js";
import { isExpiry, isLoss } from "./trouble.js";

// Dishes sell out, and their hours end.
const KEPT_MS = 60_000;
const NO_ORDER = { lines: [], total_text: "" };

const summary = (needs) => needs.map(({ id, kind, confirmed }) => `${kind} ${id} ${confirmed !== false}`).sort();

export class Table {
  trouble = null;
  #view = null;
  #cards = new Map();
  /** The id of the last reply, the needs and language, and the time, when the view was fetched. */
  #fetched = {};
  #tried = null;
  #loading = false;

  constructor(conversation, onChange) {
    Object.assign(this, { conversation, onChange, tickets: new Tickets(conversation, onChange) });
  }

  /** The menu and the picker's needs. Never one that is marked for other needs than today's. */
  get view() {
    return this.#fetched.key === this.#key ? this.#view : null;
  }

  /** All that the picker offers. */
  get needs() {
    return this.#view?.needs;
  }

  get chips() {
    if (isLoss(this.conversation.trouble)) return [];
    const chips = this.#newerAnswer?.guest.chips ?? this.#view?.chips ?? [];
    // A reply is in the language of the guest's message, and the view in the page's.
    return chips.map((chip) => ({ ...chip, label: this.#view?.chips.find(({ id }) => id === chip.id)?.label ?? chip.label }));
  }

  /** What has yet to be sent. */
  get order() {
    const order = this.#reply && (this.#newerAnswer ?? this.#view).order;
    return order && order.state !== "sent" ? order : NO_ORDER;
  }

  /** What the guest has told, or tried to, that the menu is not marked for. */
  get unmarked() {
    const { unheard, unheardNeeds } = this.conversation.shown;
    const missing = [...knownNeeds(), ...unheardNeeds].filter((need) => !isAmong(need, this.#view?.chips ?? []));
    return [...new Set([...missing.map(({ label }) => label), ...unheard])];
  }

  card(key) {
    return this.#cards.get(key);
  }

  /** Fetch the view if the needs or the language have changed. After a failure, only `refresh` tries again. */
  follow() {
    const { progress, waiting, trouble } = this.conversation;
    this.tickets.follow();
    if (this.view || this.#tried === this.#key || progress || (waiting.length && !trouble)) return;
    this.#load();
  }

  refresh() {
    if (!this.view || Date.now() - this.#fetched.at > KEPT_MS) this.#load();
  }

  get #reply() {
    return this.conversation.messages.findLast(({ answer }) => answer?.guest);
  }

  get #newerAnswer() {
    return this.#view && this.#fetched.reply === this.#reply?.id ? null : this.#reply?.answer;
  }

  get #key() {
    const wasRestarted = Boolean(this.#fetched.reply && !this.#reply);
    return JSON.stringify([language, summary(this.chips), summary(knownNeeds()), wasRestarted]);
  }

  async #load() {
    const { thread, shown } = this.conversation;
    if (this.#loading) return;
    const [key, reply] = [this.#key, this.#reply?.id];
    this.#tried = key;
    // Asking would start a new guest, before this one has been told.
    this.trouble = isExpiry(this.conversation.trouble) ? this.conversation.trouble : null;
    if (this.trouble) return this.onChange();
    this.#loading = true;
    try {
      const body = { assistant_id: thread.assistantId, thread_id: thread.id, language };
      const view = await (await asGuest("chat/table", { body })).json();
      // It has an order that was stored even if the reply that told of it was lost.
      this.tickets.add(view.order);
      if (key === this.#key) {
        if (reply === this.#reply?.id && !this.conversation.progress) shown.listed(view.chips);
        this.#view = view;
        this.#cards = new Map(view.sections.flatMap(({ dishes }) => dishes.map((dish) => [dish.key, dish])));
        this.#fetched = { reply, at: Date.now() };
        this.#fetched.key = this.#key;
      }
      this.#tried = null;
    } catch (error) {
      this.trouble = error instanceof Trouble ? error : new Trouble("offline");
      if (["expired", "link_expired"].includes(this.trouble.code)) this.conversation.trouble = this.trouble;
    }
    this.#loading = false;
    this.onChange();
  }
}
