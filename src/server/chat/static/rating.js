// Thumbs up and down under a reply. One shows as chosen only once the server has it.

import { el, fill, icon } from "./dom.js";
import { asGuest } from "./guest.js";
import { keep, recall } from "./storage.js";
import { strings } from "./strings.js";

export function ratingView(reply, thread) {
  if (reply.isToATap || reply.answer?.status === "emergency") return null;
  const ratings = () => recall(thread.ratingsKey) ?? {};
  const failure = el("span", { class: "unanswered", role: "alert" });
  const buttons = ["up", "down"].map((rating) => {
    const labels = { "data-label": `rate_${rating}`, "aria-label": strings()[`rate_${rating}`], title: strings()[`rate_${rating}`] };
    return el("button", { type: "button", value: rating, ...labels, onclick: ({ detail }) => detail < 2 && choose(rating) }, icon("thumb"));
  });
  const view = el("div", { class: "rating", "data-reply": reply.id }, buttons, failure);
  // The reply may have been drawn again while a rating was being saved.
  const views = () => [view, ...document.querySelectorAll(`.rating[data-reply="${CSS.escape(reply.id)}"]`)];
  const within = (selector) => views().flatMap((each) => [...each.querySelectorAll(selector)]);
  const show = () => within("button").forEach((button) => button.setAttribute("aria-pressed", button.value === ratings()[reply.id]));
  // One at a time, so that the server ends with the last choice.
  let saving = Promise.resolve();
  const choose = (chosen) => (saving = saving.then(() => save(chosen === ratings()[reply.id] ? "none" : chosen)));

  async function save(rating) {
    fill(failure);
    try {
      await asGuest("chat/feedback", { body: { thread_id: thread.id, message_id: reply.id, rating }, unnoticed: true });
      keep(thread.ratingsKey, { ...ratings(), [reply.id]: rating });
    } catch {
      for (const note of within("[role=alert]")) fill(note, strings().not_rated);
    }
    show();
  }

  show();
  return view;
}
