// What the waiter remembers of the guest. Only the waiter's reply takes a chip away.

import { byId, el, fill, icon } from "./dom.js";
import { confirmFirst } from "./popup.js";
import { format, strings } from "./strings.js";
import { tap } from "./taps.js";

const list = byId("chips");
let shown = "";

export function showChips(chips) {
  const wanted = JSON.stringify([chips, strings().forget]);
  if (wanted !== shown) fill(list, chips.map(chipView));
  shown = wanted;
  list.hidden = !chips.length;
}

export function withdraw({ id, kind, label }) {
  const send = () => tap(format(strings().forget, { label }), [{ kind: "withdraw_need", need: kind, item: id }]);
  if (kind !== "allergy") return send();
  const words = strings().confirm.allergy;
  return confirmFirst({ ...words, title: format(words.title, { label }) }, send);
}

function chipView(chip) {
  const { id, kind, label, confirmed } = chip;
  const name = format(strings().forget, { label });
  return el(
    "li",
    { class: `chip ${kind}${confirmed === false ? " unconfirmed" : ""}` },
    el("small", {}, strings().kinds[kind], " "),
    label,
    confirmed === false && el("em", {}, " ", strings().unconfirmed),
    el("button", { type: "button", "data-key": `${kind} ${id}`, "aria-label": name, title: name, onclick: () => withdraw(chip) }, icon("remove")),
  );
}
