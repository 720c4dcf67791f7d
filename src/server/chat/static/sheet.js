// The sheet over the conversation, with the menu, the picker, the order or help, and the buttons that open it.

import { byId, el, icon, pauseTaps, redraw } from "./dom.js";
import { helpPane } from "./help.js";
import { menuPane } from "./menu.js";
import { needsPane } from "./needs.js";
import { orderPane } from "./order.js";
import { closeDialogs, popup } from "./popup.js";
import { choicesView, isConfirmation, plainText, stepView } from "./reply.js";
import { language, strings } from "./strings.js";
import { does } from "./taps.js";
import { troubleView } from "./trouble.js";

const PANES = { menu: menuPane, needs: needsPane, order: orderPane, help: helpPane };
/** Commands whose replies need the conversation, for its cards. */
const SHOW_DISHES = ["find", "ask", "price", "list_conflicts"];
const [sheet, body, status] = ["sheet", "pane", "status"].map(byId);
const openers = [...document.querySelectorAll("[data-pane]")];

const portions = ({ lines }) => lines.reduce((sum, { quantity }) => sum + quantity, 0);

export class Sheet {
  #name = null;
  #panes = {};
  /** The id of a reply that needs no showing: it came before the pane was opened, or had a dialog of its own. */
  #read = null;
  #lastReply = null;
  /** How many the order held before the turn. */
  #portions = 0;

  constructor(table, waysForward) {
    Object.assign(this, { table, waysForward, conversation: table.conversation });
    for (const button of openers) button.onclick = () => this.open(button.dataset.pane);
    byId("close").onclick = () => sheet.close();
    sheet.onclick = ({ target }) => {
      if (target === sheet) sheet.close();
    };
  }

  open(name) {
    const left = this.#pane;
    if (left && sheet.open) left.scrollTop = body.scrollTop;
    if (!sheet.open) pauseTaps();
    this.#name = name;
    this.#read = this.conversation.messages.findLast(({ own }) => !own)?.id;
    if (!sheet.open) sheet.showModal();
    if (name !== "help") this.table.refresh();
    this.update();
    body.scrollTop = this.#pane.scrollTop ?? 0;
    byId("sheet-title").focus();
  }

  update() {
    this.#attend();
    this.#showDocks();
    if (!sheet.open) return;
    redraw(byId("sheet-title"), [language, this.#name], () => strings().panes[this.#name]);
    byId("sheet-help").hidden = this.#name === "help";
    this.#showPane();
    this.#showStatus();
    // The button that had the focus may be gone.
    if (document.activeElement === document.body) body.focus({ preventScroll: true });
  }

  get #pane() {
    return this.#name && (this.#panes[`${language} ${this.#name}`] ??= PANES[this.#name](this.table));
  }

  /** Make sure that a reply that matters is not missed behind the sheet, or buried by the next tap's. */
  #attend() {
    const { messages, waiting, progress } = this.conversation;
    const [asked, reply] = [messages.at(-2), messages.at(-1)];
    if (progress) this.#portions = portions(this.table.order);
    if (progress || !reply?.answer || reply === this.#lastReply) return;
    this.#lastReply = reply;
    if (reply.answer.status === "emergency" || does(asked, ...SHOW_DISHES)) return closeDialogs();
    const change = portions(this.table.order) - this.#portions;
    const isAboutSent = reply.answer.order?.sent?.at(-1)?.kind === "allergy";
    const isSurprise = (does(asked, "add") && change <= 0) || (does(asked, "note_need") && (change < 0 || isAboutSent));
    const wentWell = !isSurprise && ["answered", "chat"].includes(reply.answer.status);
    const needsReading = isConfirmation(reply.answer) || (asked?.commands && !wentWell);
    if (!needsReading || !(sheet.open || waiting.length)) return;
    this.#read = reply.id;
    const content = (close) => [el("p", { class: "text", id: "asked" }, plainText(reply)), choicesView(reply.answer, close)];
    this.conversation.pauseUntil(popup(asked?.text ?? strings().order, content, "asked"));
  }

  #showDocks() {
    const [{ order }, words] = [this.table, strings()];
    const [count, total] = [portions(order), order.total_text];
    const contents = {
      menu: () => [icon("menu"), words.panes.menu],
      needs: () => [icon("wheat"), words.needs],
      order: () =>
        count
          ? [el("span", { class: "unseen" }, words.order, " "), el("b", {}, `${count}`), " ", total || words.order]
          : [icon("order"), words.order],
    };
    for (const button of openers.filter((each) => each.matches(".dock *"))) {
      const { pane } = button.dataset;
      if (sheet.contains(button)) button.setAttribute("aria-current", pane === this.#name);
      redraw(button, [language, pane === "order" && [count, total]], contents[pane]);
    }
  }

  #showPane() {
    const [pane, { trouble }] = [this.#pane, this.table];
    const isReady = pane.isReady?.() ?? true;
    if (isReady) pane.update();
    redraw(body, [language, this.#name, isReady, !isReady && trouble?.code], () => {
      if (isReady) return pane.element;
      const retry = () => (this.table.refresh(), this.update());
      const ways = { ...this.waysForward, retry };
      return trouble ? el("div", { class: "trouble", role: "alert" }, troubleView(trouble, ways, true)) : stepView(strings().steps.checking_menu);
    });
  }

  /** The conversation is out of sight, so this says how the last tap went. */
  #showStatus() {
    const { messages, progress, trouble, unanswered, waiting } = this.conversation;
    const reply = !progress && !unanswered && messages.at(-1)?.id !== this.#read && messages.at(-1);
    const open = [unanswered, ...waiting].filter(Boolean).map(({ text }) => text).join(" · ");
    redraw(status, [language, Boolean(progress), trouble?.code, trouble?.items, open, reply?.id], () => {
      if (progress) return stepView(open || strings().steps.thinking);
      if (!trouble) return reply && el("p", { class: "text", lang: reply.answer?.language }, plainText(reply));
      const notDone = open && el("p", { class: "unanswered" }, `${strings().no_reply}: ${open}`);
      return el("div", { class: "trouble" }, notDone, troubleView(trouble, this.waysForward, true, unanswered));
    });
    // It may scroll.
    status.tabIndex = status.firstChild ? 0 : -1;
  }
}
