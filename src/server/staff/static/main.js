// Watches the restaurant's tickets, and decides what the screen shows and sounds.

import { byId, el, fill } from "../../chat/dom.js";
import { language, loadStrings, otherLanguage, strings, switchLanguage } from "../../chat/strings.js";
import { attempt } from "../../owner/static/controls.js";
import { ignoreTaps, isInUse, showAges, showTickets } from "./board.js";
import { showDishes } from "./dishes.js";
import { call, restaurant } from "./server.js";
import { isSoundOn, playOnce, repeat, watchSound } from "./sound.js";
import { KINDS } from "./ticket.js";

const RETRY_MS = 1000;
const MOST_IDS = 200;
const PROGRESS = { sent: 0, accepted: 1, finished: 2, refused: 2 };

let link = restaurant ? "connecting" : "no_token";
let fetched = [];
let clockError = 0;
let hasNews = false;
/** What this screen has changed, which an answer that was already on its way doesn't know of. */
const changed = new Map();
/** Emergencies that were acknowledged here. The alarm stops even if the server can't be told. */
const silenced = new Set();

const isAlarm = ({ id, kind, state }) => kind === "emergency" && state === "sent" && !silenced.has(id);

const openTickets = () =>
  fetched
    .map((ticket) => (PROGRESS[changed.get(ticket.id)] > PROGRESS[ticket.state] ? { ...ticket, state: changed.get(ticket.id) } : ticket))
    .filter(({ state }) => PROGRESS[state] < PROGRESS.finished);

async function change(ticket, state) {
  if (isAlarm(ticket)) {
    silenced.add(ticket.id);
    show();
    turnTo(byId(ticket.id));
  }
  await call(`tickets/${ticket.id}`, { state });
  changed.set(ticket.id, state);
  show();
}

function show() {
  const [tickets, alarm] = [openTickets(), byId("alarm")];
  const [alarms, waiting] = [tickets.filter(isAlarm), tickets.filter(({ state }) => state === "sent")];
  showFrame(tickets, waiting);
  showTickets(byId("emergencies"), alarms, change);
  showTickets(byId("tickets"), tickets.filter((ticket) => !isAlarm(ticket)), change);
  showAges(Date.now() + clockError);
  if (!alarms.length) alarm.close();
  else if (!alarm.open) alarm.showModal();
  repeat(alarms.length ? "emergency" : waiting.some(({ kind }) => kind === "allergy") ? "allergy" : { lost: "lost", replaced: "lost" }[link]);
  // Nobody is at the screen to scroll to what has come, or to leave the list of dishes.
  if (hasNews && !isInUse()) {
    hasNews = false;
    if (waiting.length) turnTo(byId(waiting[0].id));
  }
}

/** Everything here keeps its size, and is redrawn only when it changes, so that it neither moves a button nor ends a tap. */
function showFrame(tickets, waiting) {
  const words = strings();
  const status = link === "live" && !isSoundOn() ? "sound_off" : link;
  const title = ["default", null].includes(restaurant) ? words.title : `${words.title} · ${restaurant}`;
  document.documentElement.lang = byId("alarm").lang = language;
  document.documentElement.dataset.status = status;
  document.title = [link !== "live" && "⚠", waiting.length && `(${waiting.length})`, title].filter(Boolean).join(" ");
  say(byId("title"), title);
  say(byId("alarm-title"), words.alarm);
  say(byId("status"), words.status[status]);
  say(byId("alarm-status"), words.status[status]);
  say(byId("switch"), byId("board").hidden ? words.back : words.dishes.title).hidden = !restaurant;
  Object.assign(say(byId("language"), strings(otherLanguage()).name), { hidden: false, lang: otherLanguage() });
  say(byId("empty"), words.empty).hidden = link !== "live" || tickets.length > 0;
  for (const count of byId("counts").children) {
    const isOfKind = ({ kind }) => kind === count.dataset.kind;
    say(count.firstChild, `${tickets.filter(isOfKind).length}`);
    say(count.lastChild, words.kinds[count.dataset.kind]);
    count.classList.toggle("waiting", waiting.some(isOfKind));
  }
}

function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
  return element;
}

function showPane(name) {
  for (const pane of ["board", "dishes"]) byId(pane).hidden = pane !== name;
  if (name === "dishes") attempt(() => showDishes(byId("dishes")));
  show();
  scrollTo(0, 0);
  ignoreTaps(byId(name));
}

function turnTo(card) {
  if (byId("board").hidden) showPane("board");
  const { top, bottom } = card?.getBoundingClientRect() ?? {};
  if (top < document.querySelector("header").offsetHeight || bottom > innerHeight) {
    card.scrollIntoView();
    ignoreTaps(byId("board"));
  }
}

function countView(kind) {
  const onclick = () => turnTo(document.querySelector(`#tickets .${kind}.sent`) ?? document.querySelector(`#tickets .${kind}`));
  return el("button", { type: "button", class: kind, "data-kind": kind, onclick }, el("b"), " ", el("span"));
}

async function look(since) {
  const { version, now, tickets } = await call(`tickets?since=${since}`);
  const known = new Set(fetched.map(({ id }) => id));
  if (tickets?.some(({ id, state }) => state === "sent" && !known.has(id))) {
    hasNews = true;
    playOnce("chime");
  }
  [link, fetched, clockError] = ["live", tickets ?? fetched, Date.parse(now) - Date.now()];
  show();
  const ids = (tickets ?? []).filter(({ received }) => !received).map(({ id }) => id);
  if (ids.length) await call("received", { ids: ids.slice(0, MOST_IDS) });
  return version;
}

/** One request follows another with no timer between, so a background tab keeps up. */
async function watch() {
  for (let version = ""; link !== "replaced"; ) {
    try {
      version = await look(version);
    } catch (failure) {
      if (!failure.code) reportError(failure);
      [link, version] = [["bad_token", "no_credentials", "forbidden"].includes(failure.code) ? "replaced" : "lost", ""];
      if (link === "replaced") fetched = [];
      show();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Browsers allow these only on HTTPS and on this machine. A tab that holds a lock isn't put to sleep. */
function stayAwake() {
  const keepLit = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  keepLit();
  document.addEventListener("visibilitychange", keepLit);
  addEventListener("click", keepLit, { once: true });
  navigator.locks?.request("hansang.staff", { mode: "shared" }, () => new Promise(() => {}));
}

await loadStrings(new URL("strings.json", import.meta.url));
fill(byId("counts"), KINDS.map(countView));
byId("switch").onclick = () => showPane(byId("board").hidden ? "board" : "dishes");
byId("language").onclick = () => (switchLanguage(), showPane(byId("board").hidden ? "dishes" : "board"));
// Escape must not get rid of an emergency.
byId("alarm").onclose = show;
watchSound(() => (show(), playOnce("chime")));
show();
if (restaurant) {
  stayAwake();
  watch();
}
