// One whole conversation, in a dialog.

import { el } from "../../chat/dom.js";
import { language, strings } from "../../chat/strings.js";
import { api } from "./api.js";
import { button, download, failureText } from "./controls.js";

export const timeOf = ({ at }) => new Date(at).toLocaleTimeString(language, { timeStyle: "short" });

const TONES = { emergency: "danger", down: "danger", up: "calm" };

/** What went wrong in these turns, and how they were rated. */
export function badges(...turns) {
  const names = new Set(turns.flatMap(({ problem, rating }) => [problem, rating]).filter(Boolean));
  return [...names].map((name) => el("span", { class: `question-badge ${TONES[name] ?? "caution"}` }, strings().questions.badges[name]));
}

export async function openConversation({ thread, id }) {
  const words = strings().questions;
  const turns = await api(`owner/conversations/${thread}`);
  // The page's own notices would be behind the dialog.
  const outcome = el("p", { role: "status", class: "hint" }, words.scenario_hint);
  const save = async () => {
    try {
      download(await api(`owner/conversations/${thread}/scenario`, { as: "blob" }), `conversation-${thread.slice(-8)}.yaml`);
      outcome.textContent = words.scenario_saved;
    } catch (failure) {
      outcome.textContent = failureText(failure);
    }
  };
  const item = (turn) =>
    el(
      "li",
      { "aria-current": turn.id === id ? "true" : undefined },
      el("p", { class: "guest" }, el("span", { class: "unseen" }, words.guest), turn.question || words.empty),
      el("p", { class: turn.reply === null ? "hint" : "answer" }, el("span", { class: "unseen" }, words.reply), turn.reply ?? words.no_reply),
      el("p", { class: "about" }, badges(turn), el("span", { class: "hint" }, timeOf(turn), turn.is_tap && ` · ${words.tap}`)),
    );
  const close = el("button", { type: "button", class: "plain", autofocus: "", onclick: () => dialog.close() }, strings().close);
  const dialog = el(
    "dialog",
    { class: "stack conversation", "aria-label": words.conversation, onclose: () => dialog.remove() },
    el("div", { class: "bar" }, el("h2", {}, words.conversation), close),
    el("ol", { tabindex: "0", "aria-label": words.conversation }, turns.map(item)),
    el("div", { class: "actions" }, button(words.scenario, save, { kind: "solid" }), outcome),
  );
  // Inside the tab, so that it goes when the tab does.
  document.querySelector(".question-filters")?.after(dialog);
  if (!dialog.isConnected) return;
  dialog.showModal();
  dialog.querySelector("[aria-current]")?.scrollIntoView({ block: "start" });
}
