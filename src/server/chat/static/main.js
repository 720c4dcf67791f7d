// Finds the assistant, and connects the conversation to what shows it.

import { showChips } from "./chips.js";
import { putBack, regainFocus, showBusy, startComposer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { byId, fileUrl } from "./dom.js";
import { kindOf, showAssistant, showLabels } from "./frame.js";
import { asGuest, isMember } from "./guest.js";
import { request, Trouble } from "./http.js";
import { followLinks, namedAssistant } from "./link.js";
import { confirmFirst } from "./popup.js";
import { codeFor } from "./seat.js";
import { goOnAsGuest, showService } from "./service.js";
import { Sheet } from "./sheet.js";
import { Shown } from "./shown.js";
import { keep, recall } from "./storage.js";
import { loadStrings, strings, switchLanguage } from "./strings.js";
import { Table } from "./table.js";
import { onTap } from "./taps.js";
import { Thread } from "./thread.js";
import { showTranscript } from "./transcript.js";
import { showTrouble } from "./trouble.js";
import { arrive } from "./visit.js";
import { Welcome } from "./welcome.js";

let choices = [];
let assistant;
let conversation;
let welcome;
/** These two are the waiter's alone. */
let table;
let sheet;
let redraw;
/** A scan has just ended an earlier conversation. */
let isNewVisit = false;

const send = (text) => Promise.all([conversation.send(text), askIfOnSample(assistant)]);

/** Asked at each turn too, since the owner may publish a menu or remove a collection meanwhile. */
async function askIfOnSample(asked) {
  const answer = await request(`chat/sample?assistant=${encodeURIComponent(asked.id)}`).catch(() => null);
  const { in_use } = (await answer?.json()) ?? {};
  if (in_use === undefined || in_use === Boolean(asked.onSample)) return;
  asked.onSample = in_use;
  if (asked === assistant) redraw();
}

const waysForward = {
  retry: () => conversation.retry(),
  edit: () => putBack(conversation.withdraw()),
  start_again() {
    conversation.shown.acknowledge(conversation.trouble);
    putBack(conversation.withdraw());
    conversation.restart();
  },
  show: () => conversation.showAnyway(),
  as_guest: goOnAsGuest,
};

function showConversation() {
  const { messages, progress, trouble, unanswered } = conversation;
  table?.follow();
  isNewVisit &&= !messages.length;
  showService(table?.tickets, isNewVisit);
  showChips(table?.chips ?? []);
  sheet?.update();
  showTrouble(trouble, waysForward, assistant.graph === "waiter", unanswered);
  showBusy(Boolean(progress));
  welcome.show(!(messages.length || progress || trouble));
  byId("restart").hidden = !messages.length;
  byId("restart").setAttribute("aria-disabled", Boolean(progress));
  showTranscript(conversation);
  if (messages.length) regainFocus();
}

async function open(chosen) {
  const thread = new Thread(chosen.id);
  const shown = new Shown(thread, chosen.graph === "waiter");
  isNewVisit = chosen.graph === "waiter" && (await arrive(thread, shown));
  assistant = chosen;
  // A conversation that was left midway finishes unseen.
  const onChange = () => opened === conversation && showConversation();
  const opened = new Conversation(thread, shown, onChange);
  conversation = opened;
  welcome?.close();
  welcome = new Welcome(chosen.id, kindOf(chosen), send);
  table?.tickets.close();
  table = chosen.graph === "waiter" ? new Table(opened, onChange) : null;
  sheet = table && new Sheet(table, waysForward);
  redraw = () => {
    showAssistant(assistant, choices);
    showConversation();
  };
  showAssistant(assistant, choices);
  conversation.restore();
  askIfOnSample(chosen);
}

/** The assistants on offer. A link that names one offers no other. */
async function offered() {
  const path = `guests/assistants${namedAssistant ? `?only=${encodeURIComponent(namedAssistant)}` : ""}`;
  // Only a member's token can have groups, so an anonymous guest's, which may have expired, is not needed.
  const { assistants } = await (await (isMember() ? asGuest : request)(path)).json();
  if (!assistants.length) throw new Trouble(namedAssistant ? "unknown_assistant" : "not_public");
  return assistants;
}

function showFailure(trouble) {
  redraw = () => showTrouble(trouble, { retry: () => location.reload(), as_guest: goOnAsGuest }, Boolean(codeFor(namedAssistant)));
  redraw();
}

followLinks();
await loadStrings(fileUrl("strings.json"));
showLabels();
startComposer({ send, stop: () => conversation.stop() });

onTap((tap, first) => conversation.tap(tap, first));

byId("language").onclick = () => {
  switchLanguage();
  showLabels();
  redraw?.();
};
byId("restart").onclick = () => {
  if (conversation.progress) return;
  const restart = () => {
    conversation.restart();
    regainFocus();
  };
  if (table?.order.lines.length) confirmFirst(strings().confirm.restart, restart);
  else restart();
};
byId("assistants").onchange = ({ target }) => {
  keep("assistant", target.value);
  open(choices[target.selectedIndex]).catch(showFailure);
};

try {
  choices = await offered();
  const remembered = choices.find(({ id }) => id === recall("assistant"));
  await open(remembered ?? choices.find(({ graph }) => graph === "waiter") ?? choices[0]);
} catch (trouble) {
  showFailure(trouble);
}
