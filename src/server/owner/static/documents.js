// The documents tab: one collection at a time, with its files and who can ask about them.

import { el, fill } from "../../chat/dom.js";
import { format, strings } from "../../chat/strings.js";
import { api } from "./api.js";
import { agreed, attempt, button, field, notify, once } from "./controls.js";
import { accessCard, audienceNotice } from "./documents-access.js";
import { Uploader } from "./documents-upload.js";

const FILES_SHOWN = 8;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,63}$/u;

/** These outlast the tab's element, so that an upload goes on through a change of tab or language. */
const uploaders = new Map();
let chosen;
let showsAll = false;
let showFilesAgain;

const words = () => strings().documents;
const pathOf = (name) => `owner/documents/${encodeURIComponent(name)}`;

export async function show(element) {
  const server = await api("owner/documents");
  const existing = server.collections.map(({ name }) => name).filter((name) => name !== "sample");
  const name = (chosen ??= existing.includes("default") ? "default" : (existing[0] ?? "default"));
  if (!uploaders.has(name)) uploaders.set(name, new Uploader(pathOf(name), server, () => name === chosen && showFilesAgain()));
  const uploader = uploaders.get(name);
  const open = (other) => {
    [chosen, showsAll] = [other, false];
    return show(element);
  };
  const [chooser, files, access] = [chooserOf([...new Set([...existing, name])], open), el("section", { class: "card stack", tabindex: -1 }), el("section", { class: "card stack" })];

  async function remove() {
    const { remove_collection: title, remove_collection_warning: text, remove: yes } = words();
    if (!(await agreed({ title, text: format(text, { name }), yes }))) return;
    await api(pathOf(name), { method: "DELETE" });
    uploaders.delete(name);
    await open(undefined);
    notify(format(words().removed, { name }));
  }

  function showFiles(contents) {
    const canChange = !server.refusal && !uploader.isBusy;
    uploader.held = contents.files;
    fill(
      files,
      el("h2", {}, format(words().files, { count: contents.files.length })),
      audienceNotice(contents.assistants, server),
      server.refusal ? wouldBeLost() : uploader.picker(),
      uploader.element,
      fileList(contents, canChange && uploader, () => showFiles(contents)),
      contents.embedder && canChange && el("div", { class: "actions" }, button(words().remove_collection, remove, { kind: "danger" })),
    );
    // Without files there is nothing to open, but one that is open must still be closable.
    access.hidden = !contents.embedder && !contents.assistants.some(({ is_own }) => is_own);
  }

  // The collection may be damaged, and the others must stay within reach.
  const contents = await attempt(() => api(pathOf(name)));
  if (name !== chosen || !element.isConnected) return;
  fill(element, chooser, contents && el("div", { class: "documents" }, files, access));
  if (!contents) return;
  showFilesAgain = () => attempt(async () => showFiles(await api(pathOf(name))));
  uploader.resume(contents.uploads);
  showFiles(contents);
  accessCard(access, pathOf(name), contents, showFiles);
}

function chooserOf(names, open) {
  const label = (name) => (name === "default" ? words().default_name : name);
  const options = names.map((name) => el("option", { value: name, selected: name === chosen ? "" : undefined }, label(name)));
  const select = el("select", { "data-key": "collection", onchange: () => attempt(() => open(select.value)) }, options);
  const input = el("input", { required: "", maxlength: 64, autocapitalize: "none", oninput: () => input.setCustomValidity("") });
  const create = () => {
    const name = input.value.normalize().trim().toLowerCase().replace(/\s+/g, "-");
    if (NAME.test(name) && name !== "sample") return open(name);
    input.setCustomValidity(words().bad_name);
    input.reportValidity();
  };
  const form = el("form", { class: "actions", hidden: "", onsubmit: once(create) }, field(words().new_name, input), el("button", { class: "pill solid" }, words().create));
  const reveal = () => {
    form.hidden = false;
    input.focus();
  };
  return el(
    "div",
    { class: "stack collections" },
    el("div", { class: "actions" }, field(words().collection, select), button(words().new, reveal)),
    form,
    el("p", { class: "hint" }, words().collection_hint),
  );
}

function wouldBeLost() {
  const { cause, ways } = words().lost;
  return el("div", { class: "notice danger stack" }, el("p", {}, cause), el("ul", { class: "points" }, ways.map((way) => el("li", {}, way))));
}

/** With no `uploader`, the files can't be changed. */
function fileList({ name, files }, uploader, redraw) {
  if (!files.length) return el("p", { class: "hint" }, words().no_files);
  const forget = async ({ source, path }) => {
    if (!(await agreed({ title: words().remove_file, text: format(words().remove_file_warning, { name: source }), yes: words().remove }))) return;
    await api(`${pathOf(name)}/forget`, { body: { paths: [path] } });
    fill(uploader.element);
    await showFilesAgain();
    notify(format(words().removed, { name: source }));
  };
  const action = (label, file, work) =>
    el("button", { type: "button", class: "plain", "aria-label": `${label}: ${file.source}`, "data-key": label + file.source, onclick: once(work) }, label);
  const row = (file) =>
    el(
      "li",
      { class: "bar" },
      el("p", {}, file.source, " ", el("span", { class: "hint" }, format(words().passages, { count: file.passages.toLocaleString() }))),
      uploader && [action(words().replace, file, () => uploader.pickReplacement(file)), action(words().remove, file, () => forget(file))],
    );
  const shown = showsAll ? files : files.slice(0, FILES_SHOWN);
  const showAll = () => ((showsAll = true), redraw());
  return [
    el("ul", { class: "held" }, shown.map(row)),
    shown.length < files.length && button(format(words().show_all, { count: files.length }), showAll, { "data-key": "all" }),
  ];
}
