// The list of messages, and under it the turn in progress.

import { byId, el, fill } from "./dom.js";
import { ratingView } from "./rating.js";
import { draftView, replyView, spokenText, stepView } from "./reply.js";
import { strings } from "./strings.js";

const list = byId("messages");
const scroller = byId("scroller");
const NEAR_THE_END_PX = 80;
const MARGIN_PX = 16;

// Views are kept, so that an open citation stays open and a screen reader keeps its place.
const views = new WeakMap();

/** Call it last: it scrolls, so everything else must have its height. */
export function showTranscript({ messages, waiting, progress, trouble, thread }) {
  const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END_PX;
  const last = messages.at(-1);
  const isNew = last && !views.has(last);
  showMessages(messages, progress, thread);
  showProgress(progress);
  fill(byId("waiting"), waiting.map(({ text }) => el("li", { class: "own" }, el("p", { class: "text" }, text))));
  // The last thing read out may be another assistant's.
  if (!last && !progress) announce("");
  if (!last) scroller.scrollTop = 0;
  else if (isNew && !last.own) present(last);
  else if (isNew || trouble || (following && progress)) scroller.scrollTop = scroller.scrollHeight;
}

/** Bring a reply into view from its start, under the question if that is short. */
function present(reply) {
  const view = views.get(reply);
  const question = view.previousElementSibling;
  if (reply.answer?.status === "emergency") {
    // Taking the focus has it read out at once, and puts a phone's keyboard away.
    view.querySelector(".emergency").focus({ preventScroll: true });
  } else {
    announce(spokenText(reply));
  }
  const top = question?.offsetHeight < scroller.clientHeight / 5 && !view.querySelector(".confirmation") ? question : view;
  scroller.scrollTop = top.offsetTop - MARGIN_PX;
}

function showMessages(messages, progress, thread) {
  const wanted = messages.map((message, at) => {
    if (!views.has(message)) views.set(message, message.own ? ownView(message) : replyView(message, ratingView(message, thread)));
    const view = views.get(message);
    const next = messages[at + 1];
    // A guest must not believe that an allergy was heard when it wasn't.
    if (message.own) view.querySelector(".unanswered").hidden = next ? !next.own : Boolean(progress);
    return view;
  });
  for (const view of [...list.children]) if (!wanted.includes(view)) view.remove();
  list.append(...wanted.filter((view) => !view.isConnected));
}

function ownView({ text }) {
  return el(
    "li",
    { class: "own" },
    el("span", { class: "unseen", "data-text": "you" }, strings().you),
    el("p", { class: "text", dir: "auto" }, text),
    el("p", { class: "unanswered", "data-text": "no_reply" }, strings().no_reply),
  );
}

function showProgress(progress) {
  const area = byId("progress");
  area.hidden = !progress;
  if (!progress) return fill(area);
  if (progress.draft) return fill(area, draftView(progress.draft));
  const step = strings().steps[progress.step] ?? strings().steps.thinking;
  announce(step);
  return fill(area, stepView(step));
}

function announce(text) {
  if (byId("announcer").textContent !== text) fill(byId("announcer"), text);
}
