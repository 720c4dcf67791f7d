// The course of a turn: sending a message or a tap, stopping, trying again, and picking up after a reload.

import { DOUBLE_TAP_MS } from "./dom.js";
import { Trouble } from "./http.js";
import { isAmong } from "./shown.js";
import { does, isSame, notingTap, queued } from "./taps.js";

const GONE = ["not_found", "expired"];
const PASSING = ["offline", "unavailable", "busy", "guest_limit", "server_limit"];

export class Conversation {
  /** What the guest sees, which includes their messages that never reached the server. */
  messages = [];
  /** `{step, draft}` during a turn. */
  progress = null;
  trouble = null;
  /** Taps that wait for their turn. */
  waiting = [];
  #stopper = null;
  #paused = false;
  #lastTap = {};

  constructor(thread, shown, onChange) {
    Object.assign(this, { thread, shown, onChange });
  }

  /** The guest's last message, if it has no reply. */
  get unanswered() {
    const last = this.messages.at(-1);
    return last?.own ? last : null;
  }

  /** The allergies and diets that are on their way to the waiter. */
  get pendingNeeds() {
    return this.#pending.flatMap(({ needs }) => needs);
  }

  /** A line's quantity, once the taps that are on their way are done. */
  quantityOf({ id, quantity }) {
    const commands = this.#pending.flatMap(({ commands }) => commands);
    return commands.findLast(({ kind, line }) => kind === "set" && line === id)?.quantity ?? quantity;
  }

  get #pending() {
    return this.progress ? [this.unanswered, ...this.waiting].filter((message) => message?.commands) : [];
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
    this.shown.sent({ text });
    await this.#say({ own: true, text });
  }

  async tap(tap, first) {
    const isDouble = isSame(tap, this.#lastTap) && Date.now() - this.#lastTap.at < DOUBLE_TAP_MS;
    this.#lastTap = { ...tap, at: Date.now() };
    // A quantity may rightly go back to one that is on its way.
    const rivals = does(tap, "set") ? this.#pending.slice(-1) : [...this.#pending, ...this.waiting];
    const isRepeat = isDouble || rivals.some((other) => isSame(tap, other));
    // The reply may be all that was lost, so the same tap again is a retry, which the server does only once.
    const isRetry = !this.progress && isSame(tap, this.unanswered);
    this.shown.sent(tap);
    if (!isRepeat && !isRetry) this.waiting = first ? [tap, ...this.waiting] : queued(this.waiting, tap);
    const isStalled = this.unanswered?.commands && PASSING.includes(this.trouble?.code) && !first;
    if (this.progress || this.#paused) this.onChange();
    else await (isRetry || isStalled ? this.retry() : this.#next());
  }

  /** Keep the taps waiting while the guest reads a reply, whose choices hold only until the next. */
  async pauseUntil(read) {
    this.#paused = true;
    await read;
    this.#paused = false;
    await this.#next();
  }

  async retry() {
    if (!this.unanswered) return this.restore();
    await this.#busyWith(async (signal) => {
      // The turn may have gone through while the connection was down.
      await this.thread.untilIdle(signal);
      if (this.unanswered.commands || !(await this.#takeReply())) await this.#ask(this.unanswered, signal);
    });
  }

  stop() {
    this.waiting = [];
    this.#stopper?.abort();
  }

  /** Take back the message that has no reply, for the guest to edit or send elsewhere. */
  withdraw() {
    const text = this.unanswered && !this.unanswered.commands ? this.messages.pop().text : "";
    this.shown.withdrawn(text);
    this.trouble = null;
    this.onChange();
    return text;
  }

  restart() {
    this.thread.forget();
    this.shown.restart();
    this.messages = [];
    this.waiting = [];
    this.trouble = null;
    this.onChange();
  }

  /** Show the reply that was held back, now that the guest knows what it was written without. */
  async showAnyway() {
    this.shown.acknowledge(this.trouble);
    await this.restore();
  }

  async #next() {
    if (this.waiting.length && !this.progress && !this.#paused) await this.#say(this.waiting.shift());
  }

  async #say(message) {
    this.messages.push(message);
    await this.#busyWith((signal) => this.#ask(message, signal));
  }

  async #ask(message, signal) {
    try {
      await this.#stream(message, signal);
    } catch (trouble) {
      if (trouble.code !== "busy") throw trouble;
      await this.thread.untilIdle(signal);
      await this.#stream(message, signal);
    }
    // The stored reply is the one that counts: the stream has only its text.
    if (!(await this.#takeReply())) throw new Trouble("unanswered");
  }

  async #stream(message, signal) {
    try {
      for await (const { step, draft } of this.thread.run(message, signal)) {
        this.progress = { step: step ?? this.progress.step, draft };
        this.onChange();
      }
    } catch (trouble) {
      if (trouble.code !== "already_done") throw trouble;
    }
  }

  async #load() {
    const stored = await this.thread.messages();
    // A message that was sent again is stored twice.
    const sentAgain = ({ own, text }, at) => own && stored[at + 1]?.own && stored[at + 1].text === text;
    const messages = stored.filter((message, at) => !sentAgain(message, at));
    // If the check fails, what follows the last reply that was shown is held back.
    this.messages = messages.slice(0, messages.findIndex(({ id }) => id === this.shown.reply) + 1);
    this.shown.check(stored, this.pendingNeeds);
    const { unheard, unheardNeeds } = this.shown;
    const untold = unheardNeeds.filter((need) => !isAmong(need, this.pendingNeeds));
    this.messages = [...messages, ...unheard.map((text) => ({ own: true, text })), ...(untold.length ? [notingTap(untold)] : [])];
    this.onChange();
  }

  /** Show the server's reply to the unanswered message, if it has one. */
  async #takeReply() {
    const stored = await this.thread.messages();
    const asked = stored.findLastIndex((message) => message.own);
    const replies = stored.slice(asked + 1).filter(({ id }) => !this.messages.some((shown) => shown.id === id));
    const { text, commands } = this.unanswered ?? {};
    if (!replies.length || !(commands || stored[asked]?.text === text)) return false;
    this.shown.check(stored, this.waiting.flatMap(({ needs }) => needs));
    // The waiter's own words for a tap say what it did.
    if (commands) this.messages.splice(-1, 1, { ...stored[asked], commands });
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
    if (!this.trouble) await this.#next();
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
