// What the tabs have in common: buttons that call the server, notices, questions and downloads.

import { byId, el, fill } from "../../chat/dom.js";
import { strings } from "../../chat/strings.js";

const NOTICE_MS = 6000;
let fading;

/** Say how something went. A failure stays until it is closed. */
export function notify(text, { failed = false, detail } = {}) {
  const close = () => fill(byId("notice"));
  clearTimeout(fading);
  if (!failed) fading = setTimeout(close, NOTICE_MS);
  fill(
    byId("notice"),
    el(
      "div",
      { class: `notice bar ${failed ? "danger" : "calm"}` },
      el("p", {}, text, detail && " ", detail && el("span", { lang: "en" }, detail)),
      el("button", { type: "button", class: "plain", onclick: close }, strings().close),
    ),
  );
}

export const failureText = ({ code }) => strings().failures[code] ?? strings().failures.failed;

/** Run `work`, and show the cause if a request in it fails. */
export async function attempt(work) {
  try {
    return await work();
  } catch (failure) {
    if (!failure.code) throw failure;
    notify(failureText(failure), { failed: true, detail: failure.detail });
  }
}

/** A listener that ignores its element until `work` has ended, so a double click acts once. */
export function once(work) {
  return async (event) => {
    const element = event.currentTarget;
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    await attempt(() => work(event)).finally(() => (element.ariaBusy = null));
  };
}

export const button = (label, work, { kind = "", ...attributes } = {}) =>
  el("button", { type: "button", class: `pill ${kind}`, onclick: once(work), ...attributes }, label);

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

/** Shows a dialog, removes it when it closes, and resolves to its return value. */
export function showDialog(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** Resolves to whether the answer was yes. The focus starts on Cancel. */
export async function agreed({ title, text, yes }) {
  const answer = (value) => () => dialog.close(value);
  const dialog = el(
    "dialog",
    { class: "stack", "aria-label": title, "aria-describedby": "warning" },
    el("h2", {}, title),
    el("p", { id: "warning" }, text),
    el(
      "div",
      { class: "actions" },
      el("button", { type: "button", class: "pill danger", onclick: answer("yes") }, yes),
      el("button", { type: "button", class: "pill solid", autofocus: "", onclick: answer("") }, strings().cancel),
    ),
  );
  return (await showDialog(dialog)) === "yes";
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A link to hand out, with a button that copies it. Browsers allow that only on HTTPS and on this machine. */
export function shareable(href) {
  const copy = () => navigator.clipboard.writeText(href).then(() => notify(strings().copied));
  return el(
    "div",
    { class: "bar" },
    el("a", { href, target: "_blank", rel: "noopener", class: "address" }, href),
    navigator.clipboard && button(strings().copy, copy),
  );
}
