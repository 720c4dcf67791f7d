// One reply: plain words, a quotation with its sources, dishes, or an emergency.

import { citationsView, withMarkers, withNumbers } from "./citations.js";
import { withCards } from "./dishes.js";
import { el, icon, pauseTaps } from "./dom.js";
import { quotationView } from "./quotation.js";
import { strings } from "./strings.js";
import { tap } from "./taps.js";

// A reply's last paragraph lists its sources, for clients that show only text.
const SOURCE_LIST = /\n\n.+(?:\n(?:\[\d+\])+ .*)+$/;
// Longer than a slow double tap on Send, and shorter than it takes to read an order.
const BEFORE_CONFIRMING_MS = 1_000;

const confirms = ({ commands }) => commands.some(({ kind }) => kind === "confirm_send");

export const isConfirmation = ({ choices = [] }) => choices.some(confirms);

export function replyView(reply, rating) {
  const { answer = {} } = reply;
  const words = strings(answer.language);
  const speaker = el("span", { class: "unseen" }, words.reply);
  return el("li", { class: "reply", lang: answer.language }, speaker, partsOf(withoutChoices(reply), answer, words), choicesView(answer), rating);
}

export const draftView = (text) => paragraph(withBold(text.replace(SOURCE_LIST, ""), withNumbers));

export const stepView = (text) => el("p", { class: "step" }, el("i"), el("i"), el("i"), el("span", {}, text));

export const spokenText = ({ text }) => text.replaceAll("**", "");

export const plainText = (reply) => spokenText({ text: withoutChoices(reply) });

export function choicesView({ choices = [], language }, onChosen) {
  const choice = ({ label, commands }) => {
    const onclick = () => {
      pauseTaps();
      tap(label, commands, { first: true });
      onChosen?.();
    };
    const button = el("button", { type: "button", class: "pill", onclick }, label);
    if (confirms({ commands })) {
      button.classList.add("solid", "confirm");
      pauseTaps(button, BEFORE_CONFIRMING_MS);
    }
    return button;
  };
  return choices.length > 0 && el("div", { class: "choices", role: "group", "aria-label": strings(language).choices }, choices.map(choice));
}

/** A question ends with its choices as numbered lines, for clients that have no buttons. */
function withoutChoices({ text, answer }) {
  const lines = (answer?.choices ?? []).map(({ label }, at) => `\n${at + 1}. ${label}`).join("");
  return lines && text.endsWith(lines) ? text.slice(0, -lines.length).trimEnd() : text;
}

function partsOf(text, answer, words) {
  if (answer.status === "emergency") return emergency(text, words);
  if (isConfirmation(answer)) return el("p", { class: "text confirmation" }, text);
  if (answer.citations?.length) return (answer.mode === "extractive" ? quotationView : cited)(text, answer, words);
  if (answer.dishes?.length) return withCards(text, answer.dishes, words, (part) => paragraph(withBold(part)));
  return paragraph(withBold(text));
}

function cited(text, { citations }, words) {
  const sources = citationsView(citations, words);
  return [paragraph(withBold(text.replace(SOURCE_LIST, ""), (part) => withMarkers(part, sources, words))), sources];
}

/** Each names its region: in Korea, 112 is the police. */
export function callsView(words) {
  return words.calls.map(([number, region]) =>
    el("a", { href: `tel:${number}` }, el("strong", {}, icon("phone"), number), " ", region),
  );
}

function emergency(text, words) {
  return el(
    "div",
    { class: "emergency", role: "alert", tabindex: "-1" },
    el("h2", {}, icon("warning"), words.emergency),
    el("p", { class: "calls" }, callsView(words)),
    el("ul", {}, text.replace(/([.!?])\s+/g, "$1\n").split("\n").map((sentence) => el("li", {}, sentence))),
  );
}

const paragraph = (content) => el("p", { class: "text" }, content);

/** Models write **bold** even when asked not to. No other Markdown is read, so there are no links or images. */
function withBold(text, inner = (part) => part) {
  return text.split(/\*\*([^*\n]+)\*\*/).flatMap((part, at) => (at % 2 ? el("strong", {}, inner(part)) : inner(part)));
}
