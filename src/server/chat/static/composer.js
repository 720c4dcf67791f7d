// The message box, with its send and stop buttons.

import { byId } from "./dom.js";

const box = byId("message");
const sendButton = byId("send");
const stopButton = byId("stop");

// Safari ends a composition just before the keydown of the Enter that ended it, and marks that key with this code.
const KEY_TAKEN_BY_INPUT_METHOD = 229;

export function startComposer({ send, stop }) {
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    const text = box.value.trim();
    if (!text || sendButton.hidden) return;
    box.value = "";
    fitText();
    send(text);
  };
  box.onkeydown = (event) => {
    const composing = event.isComposing || event.keyCode === KEY_TAKEN_BY_INPUT_METHOD;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
    event.preventDefault();
    box.form.requestSubmit();
  };
  box.oninput = fitText;
  // The second click of a double click on Send lands here.
  stopButton.onclick = (event) => event.detail < 2 && stop();
}

export function showBusy(busy) {
  const [leaving, coming] = busy ? [sendButton, stopButton] : [stopButton, sendButton];
  const hadFocus = document.activeElement === leaving;
  leaving.hidden = true;
  coming.hidden = false;
  if (hadFocus) coming.focus();
}

export function putBack(text) {
  box.value = [text, box.value].filter(Boolean).join("\n");
  fitText();
  box.focus();
}

/** Catch the focus when the control that had it is gone. On a phone, focusing the box would raise the keyboard. */
export function regainFocus() {
  if (document.activeElement !== document.body || document.querySelector("dialog[open]")) return;
  (matchMedia("(pointer: fine)").matches ? box : byId("scroller")).focus({ preventScroll: true });
}

function fitText() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}
