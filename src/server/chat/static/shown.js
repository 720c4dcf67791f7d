// What the page has shown, kept to notice when the server no longer knows it.

import { Trouble } from "./http.js";
import { keep, recall } from "./storage.js";

const plain = (text) => text.normalize().trim();

/** The guest's allergies and diets, as the waiter last listed them. All waiters share them. */
export const knownNeeds = () => recall("needs") ?? [];

export class Shown {
  constructor(thread) {
    this.thread = thread;
    this.key = `shown.${thread.assistantId}`;
    const kept = recall(this.key);
    /** The id of the last reply. */
    this.reply = kept?.thread === thread.id ? kept?.reply : null;
    /** The guest's messages that have not been seen on the server. */
    this.unheard = kept?.unheard ?? [];
  }

  sent(text) {
    this.#update({ unheard: [...new Set([...this.unheard, text])] });
  }

  withdrawn(text) {
    this.#update({ unheard: this.unheard.filter((other) => other !== text) });
  }

  restart() {
    this.#update({ reply: null });
  }

  /** The guest has been told what was lost. */
  acknowledge() {
    keep("needs", []);
    this.#update({ unheard: [] });
  }

  /** Take the thread's stored messages as shown, or throw if the guest must first be told of a loss. */
  check(stored) {
    const seen = stored.findIndex(({ id }) => id === this.reply);
    const fresh = stored.slice(seen + 1);
    const arrived = fresh.filter(({ own }) => own).map(({ text }) => plain(text));
    this.#update({ unheard: this.unheard.filter((text) => !arrived.includes(plain(text))) });
    const last = fresh.findLast(({ own }) => !own);
    // Nothing delays an alert. A loss is still there at the next reply.
    if (last?.answer?.status === "emergency" && last === stored.at(-1)) return;
    if (this.reply && seen < 0) throw new Trouble("expired");
    if (!last) return;
    if (last.answer?.guest && last.answer.status !== "emergency") this.#checkNeeds(last.answer, fresh);
    this.#update({ reply: last.id, unheard: last.answer?.guest ? this.unheard : [] });
  }

  #checkNeeds({ guest, dishes }, fresh) {
    const removed = fresh.flatMap(({ answer }) => answer?.guest?.removed ?? []);
    const isKept = ({ id, kind }) => guest.chips.some((chip) => chip.id === id && [kind, "allergy"].includes(chip.kind));
    const lost = knownNeeds().filter((need) => !isKept(need) && !removed.includes(need.id));
    if (lost.length) throw new Trouble("forgotten", lost.map(({ label }) => label));
    if (this.unheard.length && dishes.some(({ offered }) => offered)) throw new Trouble("unheard", this.unheard);
    keep("needs", guest.chips.map(({ id, kind, label }) => ({ id, kind, label })));
  }

  #update(changes) {
    Object.assign(this, changes);
    keep(this.key, { thread: this.thread.id, reply: this.reply, unheard: this.unheard });
  }
}
