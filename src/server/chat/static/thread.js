// One assistant's conversation on the server.

import { eventsOf } from "./events.js";
import { asGuest } from "./guest.js";
import { Trouble } from "./http.js";
import { keep, recall } from "./storage.js";
import { language } from "./strings.js";

const POLL_MS = 700;

export class Thread {
  constructor(assistantId) {
    this.assistantId = assistantId;
    this.key = `thread.${assistantId}`;
    this.ratingsKey = `ratings.${assistantId}`;
    this.id = recall(this.key);
  }

  forget() {
    this.id = keep(this.key, null);
    keep(this.ratingsKey, null);
  }

  /** What was said, as `{id, own, text, answer, isToATap}`, without the graph's tool calls and their results. */
  async messages() {
    if (!this.id) return [];
    const { values, tasks } = await (await asGuest(`threads/${this.id}/state`)).json();
    return (values?.messages ?? [])
      .filter(({ type, tool_calls }) => type === "human" || (type === "ai" && !tool_calls?.length))
      .filter((message) => !isUnsaved(message, tasks ?? []))
      .map((message) => ({
        id: message.id,
        own: message.type === "human",
        text: textOf(message),
        answer: message.response_metadata?.answer,
        isToATap: message.response_metadata?.turn?.heard === "choice",
      }));
  }

  /** Run a turn, yielding `{step}` and `{draft}`. It goes on if the page goes away, as when a phone is locked. */
  async *run({ text, commands, tapId }, signal) {
    this.id ??= keep(this.key, (await (await asGuest("threads", { body: {} })).json()).thread_id);
    const body = {
      assistant_id: this.assistantId,
      input: commands ? { commands, language, tap_id: tapId } : { messages: [{ role: "user", content: text }] },
      stream_mode: ["messages-tuple", "custom"],
      on_disconnect: "continue",
      multitask_strategy: "reject",
    };
    const drafts = {};
    for await (const { name, data } of eventsOf(await asGuest(`threads/${this.id}/runs/stream`, { body, signal }))) {
      if (name === "error") throw new Trouble("failed");
      if (name === "custom" && data.step) yield { step: data.step };
      if (name === "messages" && data[0].type === "AIMessageChunk" && textOf(data[0])) {
        const { id } = data[0];
        drafts[id] = (drafts[id] ?? "") + textOf(data[0]);
        yield { draft: drafts[id] };
      }
    }
  }

  async untilIdle(signal) {
    while ((await this.#unfinishedRuns()).length) {
      signal.throwIfAborted();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async cancel() {
    for (const run of await this.#unfinishedRuns()) {
      const path = `threads/${this.id}/runs/${run.run_id}/cancel?wait=1&action=interrupt`;
      // A run that has just ended can't be cancelled, and needn't be.
      await asGuest(path, { body: {} }).catch(() => {});
    }
  }

  async #unfinishedRuns() {
    if (!this.id) return [];
    const runs = await (await asGuest(`threads/${this.id}/runs`)).json();
    return runs.filter((run) => ["pending", "running"].includes(run.status));
  }
}

/** The state shows the reply of a run that was stopped just before its checkpoint, but the next run discards it. */
function isUnsaved({ id, type, response_metadata }, tasks) {
  // Nothing holds back an alert.
  if (type !== "ai" || response_metadata?.answer?.status === "emergency") return false;
  return tasks.flatMap(({ result }) => result?.messages ?? []).some((message) => message.id === id);
}

function textOf({ content }) {
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("");
}
