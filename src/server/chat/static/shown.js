// What the page has shown, kept to notice when the server no longer knows it.

import { Trouble } from "./http.js";
import { keep, recall } from "./storage.js";

const plain = (text) => text.normalize().trim();

/** The guest's allergies and diets, as a waiter last listed them. All waiters and all tabs share them. */
export const knownNeeds = () => recall("needs") ?? [];

/** One that is not confirmed goes when the guest says no, which is no loss. */
function keepNeeds(chips) {
  keep("needs", chips.filter(({ confirmed }) => confirmed !== false).map(({ id, kind, label }) => ({ id, kind, label })));
}

/** An allergy covers a dislike of the same food. */
export const isAmong = (need, chips) => chips.some(({ id, kind }) => id === need.id && [need.kind, "allergy"].includes(kind));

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

  /** Likewise, the allergies and diets that the guest tapped and no waiter has listed. */
  get unheardNeeds() {
    return this.isWaiter ? (recall("unheard_needs") ?? []) : [];
  }

  set unheardNeeds(needs) {
    if (this.isWaiter) keep("unheard_needs", needs);
  }

  sent({ text, commands, needs }) {
    if (commands) this.notHeard(needs);
    else this.unheard = [...this.unheard, text];
  }

  notHeard(needs) {
    this.unheardNeeds = [...this.unheardNeeds.filter((need) => !isAmong(need, needs)), ...needs];
  }

  withdrawn(text) {
    this.unheard = this.unheard.filter((other) => other !== text);
  }

  /** These chips were shown apart from a checked reply, so they add to what is known and take nothing away. */
  listed(chips) {
    this.#heard(chips);
    keepNeeds([...chips, ...knownNeeds().filter((need) => !isAmong(need, chips))]);
  }

  restart() {
    this.#keepReply(null);
  }

  /** The guest has been told of this loss, and of no other. */
  acknowledge(trouble) {
    if (trouble.code === "unheard") [this.unheard, this.unheardNeeds] = [[], []];
    else if (this.isWaiter) keepNeeds([]);
  }

  /** Take the thread's stored messages as shown, or throw if the guest must first be told of a loss. */
  check(stored, needsToSend) {
    const seen = stored.findIndex(({ id }) => id === this.reply);
    const fresh = stored.slice(seen + 1);
    const arrived = fresh.filter(({ own }) => own).map(({ text }) => plain(text));
    this.unheard = this.unheard.filter((text) => !arrived.includes(plain(text)));
    const last = fresh.findLast(({ own }) => !own);
    const { status, guest, dishes, order } = last?.answer ?? {};
    // Nothing delays an alert. A loss is still there at the next reply.
    if (status === "emergency") return this.listed(guest?.chips ?? []);
    if (this.reply && seen < 0) throw new Trouble("expired");
    if (guest) {
      this.#heard(guest.chips);
      const removed = fresh.flatMap(({ answer }) => answer?.guest?.removed ?? []);
      const lost = knownNeeds().filter((need) => !isAmong(need, guest.chips) && !removed.includes(need.id));
      if (lost.length) throw new Trouble("forgotten", lost.map(({ label }) => label));
      keepNeeds(guest.chips);
      const needs = this.unheardNeeds.filter((need) => !isAmong(need, needsToSend));
      const unheard = [...this.unheard, ...needs.map(({ label }) => label)];
      const hasFood = dishes.some(({ offered }) => offered) || order?.lines.length;
      if (unheard.length && hasFood) throw new Trouble("unheard", unheard);
    }
    if (last) this.#keepReply(last.id);
  }

  #heard(chips) {
    this.unheardNeeds = this.unheardNeeds.filter((need) => !isAmong(need, chips));
  }

  #keepReply(reply) {
    this.reply = reply;
    keep(this.key, { thread: this.thread.id, reply });
  }
}
