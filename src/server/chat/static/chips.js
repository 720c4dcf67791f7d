// What the waiter remembers of the guest. Only the waiter's reply takes a chip away.

import { byId, el, fill, icon } from "./dom.js";
import { format, strings } from "./strings.js";
import { isLoss } from "./trouble.js";

const list = byId("chips");
let shown = "";

export function showChips({ messages, progress, trouble }, send) {
  const listed = messages.findLast((message) => message.answer?.guest)?.answer.guest.chips ?? [];
  const chips = isLoss(trouble) ? [] : listed;
  const wanted = JSON.stringify([chips, strings().forget]);
  if (wanted !== shown) fill(list, chips.map((chip) => chipView(chip, send)));
  shown = wanted;
  list.hidden = !chips.length;
  for (const button of list.querySelectorAll("button")) button.setAttribute("aria-disabled", Boolean(progress));
}

function chipView({ kind, label, remove }, send) {
  const name = format(strings().forget, { label });
  return el(
    "li",
    { class: kind === "allergy" ? "chip allergy" : "chip" },
    el("small", {}, strings().kinds[kind], " "),
    label,
    el("button", { type: "button", "aria-label": name, title: name, onclick: () => send(remove) }, icon("remove")),
  );
}
