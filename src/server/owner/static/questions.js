// What guests asked on a day, with what needs the owner first.

import { el, fill } from "../../chat/dom.js";
import { format, strings } from "../../chat/strings.js";
import { api } from "./api.js";
import { attempt, button, download, field } from "./controls.js";
import { badges, openConversation, timeOf } from "./questions-conversation.js";

const SECTIONS = ["emergency", "not_answered", "marked_down", "other"];
const AT_A_TIME = 20;
const WORDINGS = 3;
const EXPORTED_DAYS = 30;

/** Kept when the language is switched. No day means today. */
const chosen = { day: "", assistant: "" };

const dayOf = (date) => new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
const today = () => dayOf(new Date());
const shownDay = () => chosen.day || today();

function query(more) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return new URLSearchParams({ day: shownDay(), zone, ...(chosen.assistant && { assistant: chosen.assistant }), ...more });
}

export async function show(element) {
  const words = strings().questions;
  const step = (days) => () => {
    const date = new Date(`${shownDay()}T12:00`);
    date.setDate(date.getDate() + days);
    choose(dayOf(date));
  };
  const arrow = (sign, label, days) => el("button", { type: "button", class: "pill", "aria-label": label, onclick: step(days) }, sign);
  const [earlier, later] = [arrow("‹", words.earlier, -1), arrow("›", words.later, 1)];
  // A year that is still being typed is below the minimum.
  const day = el("input", { type: "date", min: "2020-01-01", required: "", onchange: () => day.validity.valid && choose(day.value) });
  const assistant = el("select", { onchange: () => ((chosen.assistant = assistant.value), attempt(load)) }, el("option", { value: "" }, words.all));
  const summary = el("p", { role: "status", class: "hint" });
  const list = el("div", { class: "stack" });
  let latest;

  function choose(wanted) {
    chosen.day = wanted < today() ? wanted : "";
    attempt(load);
  }

  async function load() {
    day.max = today();
    if (day.value !== shownDay()) day.value = shownDay();
    later.disabled = !chosen.day;
    fill(summary, words.loading);
    fill(list);
    const request = (latest = api(`owner/questions?${query()}`));
    const { groups, assistants } = await request.finally(() => request === latest && fill(summary));
    if (request !== latest) return;
    const nameOf = (id) => (Object.hasOwn(words.graphs, assistants[id]) ? words.graphs[assistants[id]] : (assistants[id] ?? words.removed));
    fill(assistant, assistant.options[0], Object.keys(assistants).map((id) => el("option", { value: id }, nameOf(id))));
    assistant.value = chosen.assistant;
    const asked = groups.flatMap((group) => group.asked);
    const rated = (rating) => asked.filter((each) => each.rating === rating).length;
    fill(summary, asked.length ? format(words.summary, { count: asked.length, up: rated("up"), down: rated("down") }) : words.nothing);
    fill(list, SECTIONS.map((name) => section(name, groups.filter((group) => group.section === name), nameOf)));
  }

  const save = (days) => async () => {
    const name = `questions-${shownDay()}${days > 1 ? `-${days}-days` : ""}.csv`;
    download(await api(`owner/questions.csv?${query({ days })}`, { as: "blob" }), name);
  };
  fill(
    element,
    el("h2", { class: "unseen" }, words.title),
    el(
      "div",
      { class: "actions question-filters" },
      el("div", { class: "actions" }, earlier, field(words.day, day), later),
      el("div", { class: "actions" }, field(words.assistant, assistant), button(words.refresh, load)),
    ),
    summary,
    list,
    el("div", { class: "actions" }, button(words.export_day, save(1)), button(format(words.export_days, { days: EXPORTED_DAYS }), save(EXPORTED_DAYS))),
  );
  await load();
}

function section(name, groups, nameOf) {
  const words = strings().questions.sections[name];
  const count = groups.reduce((sum, group) => sum + group.asked.length, 0);
  return (
    count > 0 &&
    el(
      "section",
      { class: `card stack questions ${name}` },
      el("div", {}, el("h3", {}, `${words.title} · ${count}`), words.hint && el("p", { class: "hint" }, words.hint)),
      inParts(groups, (group) => groupRow(group.asked, nameOf)),
    )
  );
}

/** A question that was asked once opens its conversation. One that was asked more often opens the list of them. */
function groupRow(asked, nameOf) {
  if (asked.length === 1) return row(asked[0], nameOf);
  const [first, ...others] = new Set(asked.map((each) => each.question));
  const summary = el(
    "summary",
    { class: "question" },
    el(
      "span",
      {},
      el("span", { class: "said" }, first || strings().questions.empty),
      others.length > 0 && el("span", { class: "said hint" }, others.slice(0, WORDINGS).join(" / ")),
      el("span", { class: "about" }, badges(...asked)),
    ),
    el("span", { class: "times" }, format(strings().questions.times, { count: asked.length })),
  );
  const details = el("details", {}, summary);
  details.addEventListener("toggle", () => details.append(inParts(asked, (each) => row(each, nameOf))), { once: true });
  return details;
}

function row(asked, nameOf) {
  const content = el(
    "span",
    {},
    el("span", { class: "said" }, asked.question || strings().questions.empty),
    asked.reply && el("span", { class: "said hint answer" }, asked.reply),
    el("span", { class: "about" }, badges(asked), el("span", { class: "hint" }, `${timeOf(asked)} · ${nameOf(asked.assistant)}`)),
  );
  return button(content, () => openConversation(asked), { class: "question", "aria-haspopup": "dialog" });
}

/** A list that grows on request, since a busy day has thousands of rows. */
function inParts(items, render) {
  const list = el("ul");
  const grow = () => {
    const added = items.slice(list.children.length, list.children.length + AT_A_TIME).map((item) => el("li", {}, render(item)));
    list.append(...added);
    more.hidden = list.children.length === items.length;
    return added[0];
  };
  const more = el("button", { type: "button", class: "plain", onclick: () => grow().querySelector("button, summary").focus() }, strings().questions.more);
  grow();
  return el("div", { class: "parts" }, list, more);
}
