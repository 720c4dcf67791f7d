// The picker of allergies and diets. Each tap counts at once, so that closing it can't lose one.

import { withdraw } from "./chips.js";
import { el, fill, icon } from "./dom.js";
import { strings } from "./strings.js";
import { note } from "./taps.js";

const isFor = (need) => (other) => other.id === need.id && other.kind === need.kind;

export function needsPane(table) {
  const element = el("div", { class: "needs" });
  let before;
  function update() {
    const { chips, needs } = table;
    // What the guest typed, such as kiwi, may not be among those on offer.
    const all = [...needs, ...chips.filter((chip) => !needs.some(isFor(chip)))].map((need) => ({
      ...need,
      chip: chips.find(isFor(need)),
      isSent: table.conversation.pendingNeeds.some(isFor(need)),
    }));
    const now = JSON.stringify(all);
    if (now === before) return;
    before = now;
    const groups = Object.entries(strings().groups).map(([kind, title]) => groupView(title, all.filter((need) => need.kind === kind)));
    fill(element, el("p", { class: "about" }, strings().picker), groups, el("p", { class: "notes" }, strings().not_listed));
  }
  return { element, update, isReady: () => Boolean(table.needs) };
}

const groupView = (title, needs) =>
  needs.length > 0 && el("div", { role: "group", "aria-label": title }, el("h3", {}, title), el("div", { class: "picks" }, needs.map(pickView)));

/** It shows as chosen only once the waiter has said so. */
function pickView({ id, kind, label, chip, isSent }) {
  const need = { id, kind, label };
  const isOn = Boolean(chip) && chip.confirmed !== false;
  const onclick = () => isSent || (isOn ? withdraw(need) : note(need));
  const state = { "aria-pressed": isOn || (chip ? "mixed" : false), "aria-busy": isSent };
  return el("button", { type: "button", class: `pick ${kind}`, "data-key": `${kind} ${id}`, ...state, onclick }, icon(isOn ? "tick" : "plus"), label);
}
