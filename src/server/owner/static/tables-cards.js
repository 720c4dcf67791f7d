// A restaurant's tables: adding and removing them, and their cards to print.

import { el, fill } from "../../chat/dom.js";
import { format, strings } from "../../chat/strings.js";
import { ROOT, api } from "./api.js";
import { agreed, button, field, notify, once } from "./controls.js";
import { qrViews } from "./tables-qr.js";

const BOTH = ["ko", "en"];
const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

export const tableName = (name, language) => (/^\d+$/.test(name) ? format(strings(language).tables.numbered, { name }) : name);

export async function tablesView(path, waiter, limits) {
  const [words, list, sheet] = [strings().tables, el("ul", { class: "table-list" }), el("div", { class: "print-sheet" })];
  const linkOf = ({ code }) => new URL(`chat?assistant=${encodeURIComponent(waiter.assistant)}#table=${code}`, ROOT).href;
  const printAll = button(words.print_all, () => printCards(tables), { kind: "solid" });
  let tables = [];

  async function draw(answer) {
    const sorted = answer.toSorted((a, b) => inOrder(a.name, b.name));
    const codes = await qrViews(sorted.map((table) => ({ link: linkOf(table), label: tableName(table.name) })));
    tables = sorted.map((table, at) => ({ ...table, qr: codes[at] }));
    fill(list, tables.map(rowView)).hidden = printAll.hidden = !tables.length;
    fill(sheet, tables.map((table) => cardView(table, waiter)));
  }

  function printCards(chosen) {
    fill(sheet, chosen.map((table) => cardView(table, waiter)));
    print();
  }

  async function add(names) {
    const before = tables.length;
    await draw(await api(`${path}/tables`, { body: { names } }));
    notify(tables.length > before ? format(words.added, { count: tables.length - before }) : words.none_added);
  }

  function rowView(table) {
    const name = tableName(table.name);
    const action = (label, work, kind) => button(label, work, { kind, "aria-label": `${label}: ${name}`, "data-key": `${label} ${name}` });
    const afterWarning = (warning, send) => async () => {
      if (!(await agreed({ ...warning, title: format(warning.title, { name }) }))) return;
      await draw(await send());
      notify(format(warning.done, { name }));
    };
    const replace = () => api(`${path}/table-code`, { body: { name: table.name } });
    const remove = () => api(`${path}/tables?${new URLSearchParams({ name: table.name })}`, { method: "DELETE" });
    return el(
      "li",
      {},
      table.qr,
      el("h3", {}, el("a", { href: linkOf(table), target: "_blank", rel: "noopener" }, name)),
      el(
        "div",
        { class: "actions" },
        action(words.print, () => printCards([table])),
        action(words.replacing.yes, afterWarning(words.replacing, replace)),
        action(words.removing.yes, afterWarning(words.removing, remove), "danger"),
      ),
    );
  }

  await draw(await api(`${path}/tables`));
  const heading = el("div", { class: "bar" }, el("h2", {}, words.title), printAll);
  return [el("section", { class: "card stack" }, heading, el("p", {}, words.about), formsView(add, limits), list), sheet];
}

function formsView(add, { most_tables, longest_name }) {
  const words = strings().tables;
  const limits = format(words.limits, { most_tables, longest_name });
  const form = (label, input, namesIn) => {
    const submit = async () => {
      const names = namesIn(input.value);
      const refuse = (failure) => (["bad_input", "too_large"].includes(failure.code) ? notify(`${words.not_added} ${limits}`, { failed: true }) : Promise.reject(failure));
      await add(names).then(() => (input.value = ""), refuse);
    };
    return el("form", { class: "actions", onsubmit: once(submit) }, field(label, input), el("button", { class: "pill", "aria-label": `${words.add}: ${label}` }, words.add));
  };
  const numbers = (count) => Array.from({ length: Number(count) }, (_, at) => `${at + 1}`);
  const names = (text) => text.split(/[,，、]/).filter((name) => name.trim());
  return [
    el(
      "div",
      { class: "table-forms" },
      form(words.count, el("input", { type: "number", inputmode: "numeric", min: 1, max: most_tables, required: "", placeholder: "12" }), numbers),
      form(words.names, el("input", { required: "", pattern: ".*[^,\\s].*", autocomplete: "off", placeholder: words.names_example }), names),
    ),
    el("p", { class: "hint" }, limits),
  ];
}

function cardView({ name, qr }, { names, title }) {
  const inBoth = (style, text) => {
    const texts = new Map(BOTH.map((tag) => [text(tag), tag]));
    return el("p", { class: style }, [...texts].map(([line, lang]) => line && el("span", { lang }, line)));
  };
  // A name that the owner wrote can't be translated, so the word for a table stands beside it.
  const isNamed = tableName(name) === name;
  return el(
    "div",
    { class: "qr-card" },
    inBoth("restaurant", (tag) => names[tag] ?? Object.values(names)[0] ?? title),
    isNamed && inBoth("word", (tag) => strings(tag).tables.table),
    inBoth("name", (tag) => tableName(name, tag)),
    qr.cloneNode(true),
    inBoth("invitation", (tag) => strings(tag).tables.invitation),
  );
}
