// The table whose QR code the guest scanned last. The code is used for one meal, with one assistant.

import { keep, recall } from "./storage.js";

export const MEAL_MS = 6 * 60 * 60 * 1000;
// The server's limit. What is cut short is refused like any other wrong code.
const LONGEST_CODE = 100;

/** `{code, at, isNew, isReplaced}`. It is new until the page has settled which visit it belongs to. */
export const seatAt = (assistant) => (assistant && recall("seat")?.assistant === assistant ? recall("seat") : null);

export const isOver = ({ at }) => Date.now() - at > MEAL_MS;

export function codeFor(assistant) {
  const seat = seatAt(assistant);
  return seat && !seat.isReplaced && !isOver(seat) ? seat.code : null;
}

export function takeSeat(assistant, code) {
  keep("seat", { assistant, code: code.slice(0, LONGEST_CODE), at: Date.now(), isNew: true });
}

/** It leaves a later scan alone. */
export function changeSeat(code, changes) {
  if (recall("seat")?.code === code) keep("seat", { ...recall("seat"), ...changes });
}
