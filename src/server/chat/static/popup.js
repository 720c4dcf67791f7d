// Small dialogs that ask one thing.

import { el, icon, pauseTaps } from "./dom.js";
import { strings } from "./strings.js";

/** Show one, and resolve when it has closed. `content` gets the function that closes it. */
export function popup(title, content, descriptionId) {
  const close = () => {
    dialog.close();
    pauseTaps();
  };
  const dialog = el(
    "dialog",
    { class: "popup", "aria-label": title, "aria-describedby": descriptionId },
    el(
      "div",
      { class: "bar" },
      el("h2", {}, title),
      el("button", { type: "button", class: "round", "aria-label": strings().close, onclick: close }, icon("remove")),
    ),
    content(close),
  );
  document.body.append(dialog);
  dialog.showModal();
  pauseTaps();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.remove())));
}

/** Do something that is hard to undo, if the guest agrees. The focus starts on the button that cancels. */
export function confirmFirst({ title, text, yes, no }, action) {
  const content = (close) => [
    el("p", { id: "warning" }, text),
    el(
      "div",
      { class: "actions" },
      el("button", { type: "button", class: "pill danger", onclick: () => (close(), action()) }, yes),
      el("button", { type: "button", class: "pill solid", autofocus: "", onclick: close }, no),
    ),
  ];
  popup(title, content, "warning");
}

export function closeDialogs() {
  for (const dialog of [...document.querySelectorAll("dialog[open]")].reverse()) dialog.close();
}
