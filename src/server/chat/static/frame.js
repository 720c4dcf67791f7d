// What surrounds the conversation: the header, the welcome and the labels.

import { byId, el, fileUrl, fill } from "./dom.js";
import { language, otherLanguage, strings } from "./strings.js";

const PICTURES = { waiter: "table.svg", documents: "books.svg" };

const kindOf = (assistant) => (assistant.graph === "waiter" ? "waiter" : "documents");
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

export function showAssistant(assistant, choices, send) {
  const kind = kindOf(assistant);
  const words = { ...strings()[kind], ...(kind === "documents" && assistant.onSample && strings().sample) };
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
  // The waiter would ask which allergy, and the answer would have to be typed.
  const choose = (text) => (text === words.opens_picker ? byId("dock").querySelector("[data-pane=needs]").click() : send(text));
  const example = (text) => el("li", {}, el("button", { type: "button", onclick: () => choose(text) }, text));
  fill(
    byId("welcome"),
    el("img", { src: fileUrl(PICTURES[kind]), alt: "" }),
    el("h2", {}, words.headline),
    el("p", {}, words.invitation),
    el("ul", { class: "examples", "aria-label": strings().examples }, words.examples.map(example)),
  );
}

function showChoices(assistant, choices) {
  const select = byId("assistants");
  select.hidden = choices.length < 2;
  fill(byId("role"), select.hidden && strings()[kindOf(assistant)].role);
  fill(select, choices.map((choice) => el("option", { value: choice.id }, choice.title ?? roleOf(choice))));
  select.value = assistant.id;
}
