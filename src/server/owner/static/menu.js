// The Menu tab: what is published, its link and its editions, and the way to a draft.

import { el, fill } from "../../chat/dom.js";
import { api, ROOT } from "./api.js";
import { agreed, attempt, button, field, notify, once, shareable } from "./controls.js";
import { downloadSheet, showDraft } from "./menu-draft.js";
import { pathOf, publish } from "./menu-publish.js";
import { editionText, say, words } from "./menu-text.js";

const DEFAULT = "default";

// These outlive a change of tab or language, as does a reading that is under way.
let name;
let work;
let reading;
let usesModel = true;
let element;
let choices;

addEventListener("beforeunload", (event) => (work?.isChanged || reading) && event.preventDefault());

export async function show(given) {
  element = given;
  given.classList.add("menu-tab");
  choices ??= await api("owner/menu-drafts/choices");
  if (reading) return fill(given, el("div", { class: "card stack" }, el("h2", { tabindex: "-1" }, words().reading), reading, el("p", { class: "hint" }, words().reading_hint)));
  if (work) return showDraft(given, work, choices, () => ((work = null), refresh()));
  const menus = await api("owner/menus");
  name ??= (menus.find((menu) => menu.name === DEFAULT) ?? menus[0])?.name ?? DEFAULT;
  const restaurant = menus.find((menu) => menu.name === name) ?? (await api(pathOf(name)));
  if (!work && !reading) fill(given, picker(menus), servedCard(restaurant), uploadCard(restaurant), editionsCard(restaurant), anotherRestaurant());
}

async function refresh() {
  await show(element);
  element.querySelector("h2")?.focus({ preventScroll: true });
  if (element.isConnected) scrollTo(0, 0);
}

const choose = (chosen) => ((name = chosen), refresh());
const nameText = (given) => (given === DEFAULT ? words().default_name : given);

function picker(menus) {
  const titles = new Map([[name, ""], ...menus.map((menu) => [menu.name, menu.served.title])]);
  const option = ([value, title]) => el("option", { value, selected: value === name ? "" : undefined }, title ? `${title} (${nameText(value)})` : nameText(value));
  const select = el("select", { "data-key": "restaurant", onchange: () => ((name = select.value), attempt(() => show(element))) }, [...titles].sort().map(option));
  return titles.size > 1 && field(words().restaurant, select);
}

function servedCard({ name, served, link, audience }) {
  const title = el("h2", { tabindex: "-1" }, served?.title || nameText(name));
  if (!served) return el("section", { class: "card stack" }, title, el("p", {}, words().nothing_published));
  const opened = () => api(`${pathOf(name)}/editions/${encodeURIComponent(served.id)}`);
  const correct = async () => {
    work = { name, draft: await opened(), base: served.id };
    await refresh();
  };
  const open = () => api(pathOf(name), { method: "PUT", body: { edition: served.id, replaces: served.id, public: true } }).finally(refresh);
  const remove = async () => {
    const text = `${say("remove_text", { edition: editionText(served) })} ${name === DEFAULT ? words().remove_default : ""}`;
    if (!(await agreed({ title: words().remove_title, text, yes: words().remove }))) return;
    await api(`${pathOf(name)}?replaces=${encodeURIComponent(served.id)}`, { method: "DELETE" }).finally(refresh);
    notify(words().removed);
  };
  const isClosed = !audience || audience === "nobody";
  return el(
    "section",
    { class: "card stack" },
    el("div", {}, title, el("p", { class: "hint" }, say("served_since", { edition: editionText(served) }))),
    el("p", { class: `notice ${isClosed ? "caution" : "calm"}` }, audience ? words().audience[audience] : words().no_link),
    isClosed ? el("div", { class: "actions" }, button(words().open_link, open)) : shareable(new URL(link, ROOT).href),
    el(
      "div",
      { class: "actions" },
      button(words().correct_menu, correct, { kind: "solid" }),
      button(words().download, async () => downloadSheet(name, (await opened()).menu)),
      button(words().remove, remove, { kind: "danger" }),
    ),
  );
}

function uploadCard({ name, served }) {
  const limits = { files: choices.most_files, megabytes: choices.most_megabytes };
  const read = async (files) => {
    if (!files.length) return;
    if (files.length > limits.files || files.reduce((sum, file) => sum + file.size, 0) > limits.megabytes * 2 ** 20) {
      return notify(say("too_much", limits), { failed: true });
    }
    const body = new FormData();
    for (const file of files) body.append("files", file);
    const bar = (reading = el("progress", { "aria-label": words().reading }));
    const onProgress = (share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value"));
    await refresh();
    try {
      const draft = await api(`${pathOf(name)}/read?model=${usesModel}`, { body, onProgress });
      work = { name, draft, base: served?.id, isImported: draft.is_imported, isChanged: true };
    } finally {
      reading = null;
      await refresh();
    }
  };
  const input = el("input", { type: "file", multiple: "", hidden: "", accept: choices.suffixes.join() });
  input.onchange = () => attempt(() => read([...input.files]).finally(() => (input.value = "")));
  const model = el("input", { type: "checkbox", checked: usesModel ? "" : undefined, onchange: () => (usesModel = model.checked) });
  return el(
    "section",
    {
      class: "card stack",
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => (event.preventDefault(), attempt(() => read([...event.dataTransfer.files]))),
    },
    el("h2", {}, served ? words().upload_again : words().upload),
    el("p", {}, words().upload_text),
    el("p", { class: "hint" }, say("upload_hint", limits)),
    choices.has_model && el("label", { class: "menu-tick" }, model, words().use_model),
    el("div", { class: "actions" }, input, button(words().choose_files, () => input.click(), { kind: served ? "" : "solid" })),
  );
}

function editionsCard({ name, served, editions }) {
  const others = editions.filter((edition) => edition.id !== served?.id);
  const row = (edition) => {
    const restore = async () => (await publish(name, { edition: edition.id }, { base: served?.id })) && refresh();
    return el("li", { class: "bar" }, el("p", {}, editionText(edition)), button(words().roll_back, restore));
  };
  return others.length > 0 && el("section", { class: "card stack" }, el("h2", {}, words().editions), el("ul", { class: "stack" }, others.map(row)));
}

function anotherRestaurant() {
  const input = el("input", { required: "", pattern: String.raw`(?!\s*sample\s*$)[\p{L}\p{N}_\- ]*[\p{L}\p{N}][\p{L}\p{N}_\- ]*`, maxlength: 64, title: words().name_hint });
  const form = el(
    "form",
    { class: "actions", onsubmit: once(() => choose(input.value.normalize().trim().replace(/ +/g, "-"))) },
    field(words().short_name, input),
    el("button", { class: "pill" }, words().go_on),
  );
  return el("details", {}, el("summary", {}, words().another), el("div", { class: "stack" }, el("p", { class: "hint" }, words().name_hint), form));
}
