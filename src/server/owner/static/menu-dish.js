// The form that corrects one dish.

import { el, fill } from "../../chat/dom.js";
import { language, strings } from "../../chat/strings.js";
import { agreed, failureText, field, once, showDialog } from "./controls.js";
import { coveredBy, declared, foods, LEVELS, say, unknownText, words } from "./menu-text.js";

const NEW_DISH = { name: "", aliases: [], category: "", description: "", extras: "", prices: [], marks: [], covers: [], unknown_allergens: [], diets: [], sold_out: false };
/** 9000, 9,000, 4.50 or 4,50 */
const AMOUNT = String.raw`\s*((\d{1,9}|[1-9]\d{0,2}(,\d{3}){1,2})(\.\d{1,3})?|\d{1,9},\d{1,2})\s*`;
const LONGEST = 5000;
const DIETS = { none: [], vegetarian: ["vegetarian"], vegan: ["vegan", "vegetarian"] };

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const input = (value, attributes) => el("input", { value, maxlength: LONGEST, autocomplete: "off", ...attributes });
const area = (value, rows) => el("textarea", { rows, maxlength: LONGEST }, value);
const options = (pairs, chosen) => pairs.map(([value, text]) => el("option", { value, selected: value === chosen ? "" : undefined }, text));
const group = (title, ...children) => el("fieldset", { class: "stack" }, el("legend", {}, title), children);

/** `save` gets the fields that changed, or null to delete the dish. The form stays open if it fails. */
export function correctDish({ draft, place, choices, remarks, save }) {
  const dish = draft.menu.dishes[place] ?? NEW_DISH;
  const others = draft.menu.dishes.filter((other) => other !== dish);
  const name = input(dish.name, { required: "", pattern: ".*\\S.*" });
  const section = input(dish.category, { list: "menu-sections" });
  const [aliases, description, extras] = [area(dish.aliases.join("\n"), 1), area(dish.description, 3), area(dish.extras, 2)];
  const diet = el("select", {}, options(Object.keys(DIETS).map((each) => [each, words().diets[each]]), dish.diets[0]));
  const soldOut = el("input", { type: "checkbox", checked: dish.sold_out ? "" : undefined });
  const [prices, allergens] = [priceFields(dish), allergenFields(dish, draft, choices)];
  const failure = el("div", { role: "alert" });

  const values = () => ({
    name: name.value,
    aliases: aliases.value.split("\n"),
    category: section.value,
    description: description.value,
    extras: extras.value,
    diets: DIETS[diet.value],
    sold_out: soldOut.checked,
    prices: prices.value(),
    ...allergens.values(),
  });
  const before = values();
  const changed = () => Object.fromEntries(Object.entries(values()).filter(([key, value]) => !isSame(value, before[key])));
  const send = (correction) =>
    save(correction).then(
      () => dialog.close(),
      (cause) => {
        if (!cause.code) throw cause;
        fill(failure, el("p", { class: "notice danger" }, failureText(cause), " ", el("span", { lang: "en" }, cause.detail)));
      },
    );
  const remove = async () => (await agreed({ title: say("delete_title", dish), text: words().delete_text, yes: words().delete })) && send(null);
  const leave = async (event) => {
    if (isSame(changed(), {})) return dialog.close();
    event.preventDefault();
    if (await agreed({ title: words().discard_title, text: words().discard_dish, yes: words().discard })) dialog.close();
  };
  const checkName = () => {
    const isTaken = others.some((other) => other.name === name.value.trim() && other.category === section.value.trim());
    name.setCustomValidity(isTaken && (name.value !== dish.name || section.value !== dish.category) ? words().name_taken : "");
  };

  const title = dish === NEW_DISH ? words().add_dish : dish.name;
  const form = el(
    "form",
    { class: "stack", oninput: checkName, onsubmit: once(() => send(changed())) },
    el("h2", { tabindex: "-1", autofocus: "" }, title),
    remarks,
    field(words().dish_name, name),
    field(words().aliases, aliases),
    field(words().section, section),
    el("datalist", { id: "menu-sections" }, [...new Set(draft.menu.dishes.map((each) => each.category))].map((value) => el("option", { value }))),
    prices.element,
    allergens.element,
    field(words().description, description),
    field(words().extras, extras),
    field(words().diet, diet),
    el("label", { class: "menu-tick" }, soldOut, words().sold_out),
    el(
      "div",
      { class: "menu-foot stack" },
      failure,
      el(
        "div",
        { class: "actions" },
        el("button", { class: "pill solid" }, words().save),
        el("button", { type: "button", class: "pill", onclick: () => dialog.close() }, strings().cancel),
        dish !== NEW_DISH && el("button", { type: "button", class: "pill danger", onclick: once(remove) }, words().delete),
      ),
    ),
  );
  const dialog = el("dialog", { class: "menu-dialog", "aria-label": title, oncancel: leave }, form);
  return showDialog(dialog);
}

/** A list whose rows can be added and taken out. `value` is the function that reads a row. */
function rows() {
  const element = el("ul", { class: "stack", tabindex: "-1" });
  const add = (label, value, ...controls) => {
    const take = () => (row.remove(), element.focus(), element.dispatchEvent(new Event("input", { bubbles: true })));
    const row = el("li", { class: "menu-row" }, controls, el("button", { type: "button", class: "plain", "aria-label": label, onclick: take }, "✕"));
    element.append(Object.assign(row, { read: value }));
    return row;
  };
  return { element, add, values: () => [...element.children].map((row) => row.read()) };
}

function priceFields(dish) {
  const list = rows();
  const add = (price) => {
    const label = input(price?.label ?? "");
    const amount = input(price?.amount ?? "", { inputmode: "decimal", pattern: AMOUNT, title: words().price_format });
    const typed = () => amount.value.trim().replace(/,(?=\d{3})/g, "").replace(",", ".");
    list.add(words().remove_price, () => ({ amount: typed(), label: label.value, was: price?.label }), field(words().size, label), field(words().price, amount));
    return label;
  };
  (dish.prices.length ? dish.prices : [null]).forEach(add);
  const check = () => {
    const sizes = list.values().filter((price) => price.amount).map((price) => price.label.trim().toLowerCase());
    for (const row of list.element.children) {
      const [label, amount] = row.querySelectorAll("input");
      const size = label.value.trim().toLowerCase();
      amount.required = Boolean(size);
      label.setCustomValidity(amount.value && sizes.indexOf(size) !== sizes.lastIndexOf(size) ? words().size_needed : "");
    }
  };
  const more = el("button", { type: "button", class: "pill", onclick: () => add().focus() }, words().add_size);
  return {
    element: Object.assign(group(words().prices, list.element, el("div", { class: "actions" }, more)), { oninput: check }),
    value: () => list.values().filter((price) => price.amount),
  };
}

function allergenFields(dish, { menu, labels }, choices) {
  const list = rows();
  const add = ({ allergen, level }) => {
    const name = foods([allergen], labels);
    const select = el("select", { "aria-label": name }, options(LEVELS.map((each) => [each, words().levels[each]]), level));
    list.add(say("remove_allergen", { name }), () => ({ allergen, level: select.value }), el("b", {}, name), select);
  };
  declared(dish).forEach(add);
  for (const word of dish.unknown_allergens) {
    list.add(say("remove_allergen", { name: word }), () => ({ word }), el("p", { class: "notice danger" }, unknownText(word)));
  }
  const ids = Object.keys(choices.allergens).sort((one, other) => labels[one][language].localeCompare(labels[other][language], language));
  const more = el("select", { "aria-label": words().add_allergen }, options([["", words().add_allergen], ...ids.map((id) => [id, foods([id], labels)])]));
  more.onchange = () => {
    if (more.value && !list.values().some(({ allergen }) => allergen === more.value)) add({ allergen: more.value, level: "contains" });
    more.value = "";
    explain();
  };

  const kinds = coverages(dish, menu, choices);
  const coverage = el("select", {}, options(kinds.map(({ text }, at) => [at, text]), kinds.findIndex(({ covers }) => isSame(covers, dish.covers))));
  const meaning = el("p", { class: "hint", "aria-live": "polite" });
  const explain = () => {
    const listed = list.values().flatMap(({ allergen }) => allergen ?? []);
    const held = [...coveredBy(listed, choices.allergens), ...listed.map((id) => choices.allergens[id])];
    const absent = coveredBy(kinds[coverage.value].covers, choices.allergens).filter((id) => !held.includes(id));
    meaning.textContent = absent.length ? say("means_absent", { foods: foods(absent, labels) }) : words().means_no_data;
  };
  explain();
  return {
    element: Object.assign(group(words().allergens, list.element, more, field(words().coverage, coverage), meaning), { oninput: explain }),
    values: () => ({
      declared: Object.fromEntries(list.values().flatMap(({ allergen, level }) => (allergen ? [[allergen, level]] : []))),
      unknown_allergens: list.values().flatMap(({ word }) => word ?? []),
      covers: kinds[coverage.value].covers,
    }),
  };
}

/** What a dish's list can be said to have been checked for. */
function coverages(dish, menu, { standards }) {
  const counts = new Map();
  for (const key of menu.dishes.map((each) => each.covers.join("\n")).filter(Boolean)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const usual = [...counts].sort(([, one], [, other]) => other - one)[0]?.[0].split("\n") ?? [];
  const all = Object.entries({ none: [], ...standards, usual, own: dish.covers });
  const distinct = all.filter(([, covers], at) => all.findIndex(([, other]) => isSame(covers, other)) === at);
  return distinct.map(([kind, covers]) => ({ covers, text: words().coverages[kind] }));
}
