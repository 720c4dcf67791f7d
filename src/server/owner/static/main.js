// Asks for the key, and shows the tab that the address names.

import { byId, el, fill } from "../../chat/dom.js";
import { language, loadStrings, otherLanguage, strings, switchLanguage } from "../../chat/strings.js";
import { api, useKey } from "./api.js";
import { attempt, field, once } from "./controls.js";
import * as documents from "./documents.js";
import * as menu from "./menu.js";
import * as questions from "./questions.js";
import * as tables from "./tables.js";

/** Each has `show(element)`, and its words in a JSON file of its name. */
const TABS = { menu, tables, documents, questions };

let isIn = false;
let hasKey = false;

function show() {
  const words = strings();
  const current = Object.hasOwn(TABS, location.hash.slice(1)) ? location.hash.slice(1) : "menu";
  const link = (name) => el("a", { href: `#${name}`, "aria-current": name === current ? "page" : undefined, "data-key": name }, words[name].title);
  document.documentElement.lang = language;
  document.title = byId("title").textContent = words.title;
  Object.assign(byId("language"), { hidden: false, lang: otherLanguage(), textContent: strings(otherLanguage()).name });
  Object.assign(byId("leave"), { hidden: !hasKey, textContent: words.leave });
  fill(byId("tabs"), Object.keys(TABS).map(link)).hidden = !isIn;
  fill(byId("notice"));
  // A new element, so that a tab that was left midway finishes unseen.
  const element = el("div", { id: "tab", class: "stack" });
  byId("tab").replaceWith(element);
  if (isIn) attempt(() => TABS[current].show(element));
  else askForKey(element);
}

function askForKey(element) {
  const words = strings();
  const input = el("input", { type: "password", name: "password", autocomplete: "current-password", required: "", pattern: "\\s*[ -~]+\\s*" });
  const enter = async () => {
    useKey(input.value.trim());
    await api("owner/key");
    isIn = hasKey = true;
    show();
  };
  const submit = el("button", { class: "pill solid" }, words.enter);
  fill(element, el("form", { class: "card stack", onsubmit: once(enter) }, field(words.key, input), el("p", { class: "hint" }, words.key_hint), submit));
  input.focus();
}

await loadStrings(...["strings", ...Object.keys(TABS)].map((name) => new URL(`${name}.json`, import.meta.url)));
// A server with no key takes whoever is on its machine for the owner.
isIn = await api("owner/key").then(() => true, () => false);
addEventListener("hashchange", show);
byId("language").onclick = () => (switchLanguage(), show());
byId("leave").onclick = () => location.reload();
show();
