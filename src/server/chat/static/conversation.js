// The course of a turn: sending, stopping, trying again, and picking up after a reload.

import { Trouble } from "./http.js";

const GONE = ["not_found", "expired"];

export class Conversation {
  /** What the guest sees, which includes their messages that never reached the server. */
  messages = [];
  /** `{step, draft}` during a turn. */
  progress = null;
  trouble = null;
  #stopper = null;

  constructor(thread, shown, onChange) {
    Object.assign(this, { thread, shown, onChange });
  }

  /** The guest's last message, if it has no reply. */
  get unanswered() {
    const last = this.messages.at(-1);
    return last?.own ? last : null;
  }

  async restore() {
    if (!this.thread.id) return this.onChange();
    await this.#busyWith(async (signal) => {
      try {
        await this.#load();
        await this.thread.untilIdle(signal);
        await this.#load();
      } catch (trouble) {
        if (GONE.includes(trouble.code)) this.restart();
        throw trouble;
      }
      if (this.unanswered) throw new Trouble("unanswered");
    });
  }

  async send(text) {
    if (this.progress) return;
    this.messages.push({ own: true, text });
    this.shown.sent(text);
    await this.#busyWith((signal) => this.#ask(text, signal));
  }

  async retry() {
    if (!this.unanswered) return this.restore();
    await this.#busyWith(async (signal) => {
      // The turn may have gone through while the connection was down.
      await this.thread.untilIdle(signal);
      if (!(await this.#takeReply())) await this.#ask(this.unanswered.text, signal);
    });
  }

  stop() {
    this.#stopper?.abort();
  }

  /** Take back the message that has no reply, for the guest to edit or send elsewhere. */
  withdraw() {
    const text = this.unanswered ? this.messages.pop().text : "";
    this.shown.withdrawn(text);
    this.trouble = null;
    this.onChange();
    return text;
  }

  restart() {
    this.thread.forget();
    this.shown.restart();
    this.messages = [];
    this.trouble = null;
    this.onChange();
  }

  /** Show the reply that was held back, now that the guest knows what it was written without. */
  async showAnyway() {
    this.shown.acknowledge(this.trouble);
    await this.restore();
  }

  async #ask(text, signal) {
    try {
      await this.#stream(text, signal);
    } catch (trouble) {
      if (trouble.code !== "busy") throw trouble;
      await this.thread.untilIdle(signal);
      await this.#stream(text, signal);
    }
    // The stored reply is the one that counts: the graph checks citations after it has streamed them.
    if (!(await this.#takeReply())) throw new Trouble("unanswered");
  }

  async #stream(text, signal) {
    for await (const { step, draft } of this.thread.run(text, signal)) {
      this.progress = { step: step ?? this.progress.step, draft };
      this.onChange();
    }
  }

  async #load() {
    const stored = await this.thread.messages();
    // A message that was sent again is stored twice.
    const sentAgain = ({ own, text }, at) => own && stored[at + 1]?.own && stored[at + 1].text === text;
    const messages = stored.filter((message, at) => !sentAgain(message, at));
    // If the check fails, what follows the last reply that was shown is held back.
    this.messages = messages.slice(0, messages.findIndex(({ id }) => id === this.shown.reply) + 1);
    this.shown.check(stored);
    this.messages = [...messages, ...this.shown.unheard.map((text) => ({ own: true, text }))];
    this.onChange();
  }

  /** Show the server's reply to the unanswered message, if it has one. */
  async #takeReply() {
    const stored = await this.thread.messages();
    const asked = stored.findLastIndex((message) => message.own);
    const replies = stored.slice(asked + 1).filter(({ id }) => !this.messages.some((shown) => shown.id === id));
    if (!replies.length || stored[asked]?.text !== this.unanswered?.text) return false;
    this.shown.check(stored);
    this.messages.push(...replies);
    return true;
  }

  async #busyWith(work) {
    this.#stopper = new AbortController();
    const { signal } = this.#stopper;
    this.progress = {};
    this.trouble = null;
    this.onChange();
    try {
      await work(signal);
    } catch (error) {
      // A stream that breaks midway throws the browser's own errors.
      const trouble = error instanceof Trouble ? error : new Trouble("offline");
      this.trouble = signal.aborted ? await this.#cancel() : trouble;
    }
    this.progress = null;
    this.onChange();
  }

  async #cancel() {
    try {
      await this.thread.cancel();
      return (await this.#takeReply()) ? null : new Trouble("stopped");
    } catch (error) {
      return error instanceof Trouble ? error : new Trouble("offline");
    }
  }
}
