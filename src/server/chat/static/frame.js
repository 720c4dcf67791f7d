// What surrounds the conversation: the header and the labels.

import { byId, el, fill } from "./dom.js";
import { language, otherLanguage, strings } from "./strings.js";

export const kindOf = (assistant) => (assistant.graph === "waiter" ? "waiter" : "documents");
const roleOf = (assistant) => strings().roles[assistant.graph] ?? assistant.graph;

export function showLabels() {
  const words = strings();
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-text]")) fill(element, words[element.dataset.text]);
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", words[element.dataset.label]);
    if (element.matches("button")) element.title = words[element.dataset.label];
  }
  Object.assign(byId("language"), { hidden: false, lang: otherLanguage(), textContent: strings(otherLanguage()).name });
}

export function showAssistant(assistant, choices) {
  const kind = kindOf(assistant);
  const words = strings()[kind];
  document.documentElement.dataset.kind = kind;
  document.title = byId("title").textContent = assistant.title ?? strings().product;
  byId("message").placeholder = words.placeholder;
  byId("note").textContent = words.note;
  for (const notice of document.querySelectorAll(".sample")) {
    Object.assign(notice, { hidden: !assistant.onSample, textContent: words.on_sample });
  }
  document.querySelector("footer").hidden = false;
  byId("help").hidden = byId("dock").hidden = kind !== "waiter";
  showChoices(assistant, choices);
}

function showChoices(assistant, choices) {
  const select = byId("assistants");
  select.hidden = choices.length < 2;
  fill(byId("role"), select.hidden && strings()[kindOf(assistant)].role);
  fill(select, choices.map((choice) => el("option", { value: choice.id }, choice.title ?? roleOf(choice))));
  select.value = assistant.id;
}
