// What the page has shown, kept to notice when the server no longer knows it.

import { Trouble } from "./http.js";
import { keep, recall } from "./storage.js";

const plain = (text) => text.normalize().trim();

/** The guest's allergies and diets, as a waiter last listed them. All waiters and all tabs share them. */
export const knownNeeds = () => recall("needs") ?? [];

const keepNeeds = (chips) => keep("needs", chips.map(({ id, kind, label }) => ({ id, kind, label })));

/** An allergy covers a dislike of the same food. */
const isAmong = (need, chips) => chips.some(({ id, kind }) => id === need.id && [need.kind, "allergy"].includes(kind));

export class Shown {
  constructor(thread, isWaiter) {
    Object.assign(this, { thread, isWaiter, key: `shown.${thread.assistantId}` });
    const kept = recall(this.key);
    /** The id of the last reply. */
    this.reply = kept?.thread === thread.id ? kept?.reply : null;
  }

  /** The guest's messages to any waiter that have not been seen on the server. */
  get unheard() {
    return this.isWaiter ? (recall("unheard") ?? []) : [];
  }

  set unheard(texts) {
    if (this.isWaiter) keep("unheard", [...new Set(texts)]);
  }

  sent(text) {
    this.unheard = [...this.unheard, text];
  }

  withdrawn(text) {
    this.unheard = this.unheard.filter((other) => other !== text);
  }

  restart() {
    this.#keepReply(null);
  }

  /** The guest has been told of this loss, and of no other. */
  acknowledge(trouble) {
    if (trouble.code === "unheard") this.unheard = [];
    else if (this.isWaiter) keepNeeds([]);
  }

  /** Take the thread's stored messages as shown, or throw if the guest must first be told of a loss. */
  check(stored) {
    const seen = stored.findIndex(({ id }) => id === this.reply);
    const fresh = stored.slice(seen + 1);
    const arrived = fresh.filter(({ own }) => own).map(({ text }) => plain(text));
    this.unheard = this.unheard.filter((text) => !arrived.includes(plain(text)));
    const last = fresh.findLast(({ own }) => !own);
    const { status, guest, dishes } = last?.answer ?? {};
    if (status === "emergency") {
      // Nothing delays an alert. A loss is still there at the next reply.
      const chips = guest?.chips ?? [];
      keepNeeds([...chips, ...knownNeeds().filter((need) => !isAmong(need, chips))]);
      return;
    }
    if (this.reply && seen < 0) throw new Trouble("expired");
    if (guest) {
      const removed = fresh.flatMap(({ answer }) => answer?.guest?.removed ?? []);
      const lost = knownNeeds().filter((need) => !isAmong(need, guest.chips) && !removed.includes(need.id));
      if (lost.length) throw new Trouble("forgotten", lost.map(({ label }) => label));
      keepNeeds(guest.chips);
      if (this.unheard.length && dishes.some(({ offered }) => offered)) throw new Trouble("unheard", this.unheard);
    }
    if (last) this.#keepReply(last.id);
  }

  #keepReply(reply) {
    this.reply = reply;
    keep(this.key, { thread: this.thread.id, reply });
  }
}
