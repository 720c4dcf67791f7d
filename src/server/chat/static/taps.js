// A tap: commands for the waiter, and the words that stand for them until the waiter has worded them itself.

import { strings } from "./strings.js";

// The server's limit on the commands of one run.
const MOST_COMMANDS = 100;

let listener;

export const onTap = (handler) => (listener = handler);

/** `first` puts it before the taps that are waiting. */
export const tap = (text, commands, { first } = {}) => listener(newTap(text, commands), first);

export const note = (need) => listener(notingTap([need]));

/** The server does a tap once for each `tapId`, however often it is sent. */
function newTap(text, commands, labels = {}) {
  // `randomUUID` is missing on plain HTTP.
  const tapId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const noted = commands.filter(({ kind }) => kind === "note_need");
  const needs = noted.map(({ need, item }) => ({ id: item, kind: need, label: labels[item] ?? text }));
  return { own: true, text, commands, needs, tapId };
}

export function notingTap(needs) {
  const some = needs.slice(0, MOST_COMMANDS);
  return newTap(
    some.map(({ kind, label }) => `${strings().kinds[kind]}: ${label}`).join("\n"),
    some.map(({ id, kind }) => ({ kind: "note_need", need: kind, item: id })),
    Object.fromEntries(some.map(({ id, label }) => [id, label])),
  );
}

export const isSame = (one, other) => JSON.stringify(one?.commands) === JSON.stringify(other?.commands);

export const does = (message, ...kinds) => Boolean(message?.commands?.some(({ kind }) => kinds.includes(kind)));

/** The waiting taps with one more. Each run counts against the guest's limit, so taps share one where they can. */
export function queued(waiting, next) {
  const last = waiting.at(-1);
  const onlyNotes = (one) => one && one.needs.length === one.commands.length;
  if (onlyNotes(last) && onlyNotes(next) && last.needs.length + next.needs.length <= MOST_COMMANDS) {
    return [...waiting.slice(0, -1), notingTap([...last.needs, ...next.needs])];
  }
  const isReplaced = does(last, "set") && does(next, "set", "remove") && last.commands[0].line === next.commands[0].line;
  return [...(isReplaced ? waiting.slice(0, -1) : waiting), next];
}
