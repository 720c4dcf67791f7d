// A menu that is not published yet: how it was read, with doubts first, to correct.

import { el, fill } from "../../chat/dom.js";
import { language } from "../../chat/strings.js";
import { api } from "./api.js";
import { agreed, button, download, field, notify } from "./controls.js";
import { correctDish } from "./menu-dish.js";
import { publish } from "./menu-publish.js";
import { count, coveredBy, declared, foods, LEVELS, pricesText, say, unknownText, words } from "./menu-text.js";

const PAGE = 50;
const MOST_OPEN = 8;
/** The heading of the detail in which an import's remarks on a dish travel. */
const CHECK = "Check";

export async function downloadSheet(name, menu) {
  download(await api("owner/menu-drafts/sheet", { body: { menu }, as: "blob" }), `menu-${name}.xlsx`);
}

/** `work` has the `draft`, and what else is to outlive a change of tab or language. `end` leaves it. */
export function showDraft(element, work, choices, end) {
  const list = el("div", { class: "stack", tabindex: "-1" });
  const total = el("p", { class: "hint" });
  const restaurant = el("div", { class: "card stack" }, restaurantFields(work));
  let doubts = doubtsIn(work.draft);

  const correct = (place) => {
    let added;
    const save = async (dish) => {
      added = dish?.name;
      work.draft = await api("owner/menu-drafts/correct", { body: { menu: work.draft.menu, place, dish } });
      work.isChanged = true;
    };
    const { draft } = work;
    return correctDish({ draft, place, choices, save, remarks: doubtList(doubts[place] ?? []) }).then(() => {
      if (work.draft === draft) return;
      doubts = doubtsIn(work.draft);
      // A new dish must not land out of sight.
      if (place === undefined && (work.query || draft.menu.dishes.length >= PAGE)) work.query = search.value = added;
      fill(restaurant, restaurantFields(work));
      showDishes();
      notify(words().saved);
    });
  };

  const showDishes = () => {
    const { draft, query = "", shown = PAGE } = work;
    const matches = (dish) => [dish.name, ...dish.aliases, dish.category].some((text) => packed(text).includes(packed(query)));
    const places = draft.menu.dishes.flatMap((dish, place) => (matches(dish) ? [place] : []));
    const doubted = places.filter((place) => doubts[place].length);
    const others = places.filter((place) => !doubts[place].length);
    const card = (place) => dishCard(draft, place, choices, doubts[place], () => correct(place));
    const part = (title, all, room) => all.length > 0 && room > 0 && [el("h3", {}, count(title, all.length)), el("ul", { class: "menu-dishes" }, all.slice(0, room).map(card))];
    const more = () => ((work.shown = shown + PAGE), showDishes());
    total.textContent = `${count("dishes", draft.menu.dishes.length)} · ${words().not_published}`;
    fill(
      list,
      part("doubted", doubted, shown),
      part(doubted.length ? "others" : "dishes", others, shown - doubted.length),
      !places.length && el("p", {}, words().no_match),
      places.length > shown && button(count("more", places.length - shown), more, { "data-key": "more" }),
    );
  };

  const send = async () => {
    const { name, draft, base, isImported } = work;
    if (await publish(name, { menu: draft.menu }, { base, isImported, doubted: doubts.filter((each) => each.length).length })) await end();
  };
  const discard = async () => {
    if (!work.isChanged || (await agreed({ title: words().discard_title, text: words().discard_text, yes: words().discard }))) await end();
  };
  const search = el("input", { type: "search", value: work.query ?? "" });
  search.oninput = () => (Object.assign(work, { query: search.value, shown: PAGE }), showDishes());

  showDishes();
  fill(
    element,
    el(
      "div",
      { class: "menu-top bar" },
      el("div", {}, el("h2", { tabindex: "-1" }, words().review), total),
      button(words().discard, discard),
      button(words().publish, send, { kind: "solid" }),
    ),
    remarksOnTheFiles(work),
    restaurant,
    el(
      "div",
      { class: "actions menu-tools" },
      field(words().search, search),
      button(words().add_dish, () => correct()),
      button(words().download, () => downloadSheet(work.name, work.draft.menu)),
    ),
    list,
  );
}

const packed = (text) => text.normalize().toLowerCase().replace(/\s/g, "");

const points = (texts, attributes) => el("ul", { class: "menu-points", ...attributes }, texts.map((text) => el("li", {}, text)));

function remarksOnTheFiles({ draft: { menu }, isImported }) {
  const folded = (key, texts) =>
    texts.length > 0 && el("details", { open: texts.length <= MOST_OPEN ? "" : undefined }, el("summary", {}, `${words()[key]} (${texts.length})`), points(texts, { lang: "en" }));
  return [
    isImported && el("p", { class: "notice caution" }, words().imported),
    menu.doubts.length > 0 && el("div", { class: "notice danger" }, el("h3", {}, words().doubts), points(menu.doubts, { lang: "en" })),
    menu.problems.length + menu.ignored_notes.length > 0 && el("div", { class: "notice caution" }, folded("problems", menu.problems), folded("ignored_notes", menu.ignored_notes)),
  ];
}

function restaurantFields(work) {
  const { facts, currency, notes, timezone, dishes } = work.draft.menu;
  const change = (changes) => (Object.assign(work.draft.menu, changes), (work.isChanged = true));
  const nameIn = (tag) => {
    const rename = ({ target }) => {
      const { name: old, ...others } = work.draft.menu.facts;
      const name = Object.fromEntries(Object.entries({ ...old, [tag]: target.value.trim() }).filter(([, text]) => text));
      change({ facts: Object.keys(name).length ? { name, ...others } : others });
    };
    return field(words().restaurant_name[tag], el("input", { value: facts.name?.[tag] ?? "", maxlength: 100, oninput: rename }));
  };
  const names = new Intl.DisplayNames(language, { type: "currency" });
  const codes = new Set([currency, "KRW", "USD", "EUR", "GBP", "JPY", ...Intl.supportedValuesOf("currency")]);
  const option = (code) => el("option", { value: code }, /^[A-Z]{3}$/.test(code) ? `${code} ${names.of(code)}` : code || words().not_given);
  const select = el("select", { onchange: () => change({ currency: select.value }) }, [...codes].map(option));
  const zones = new Set([timezone, Intl.DateTimeFormat().resolvedOptions().timeZone, ...Intl.supportedValuesOf("timeZone")]);
  const zone = el("select", { onchange: () => change({ timezone: zone.value }) }, [...zones].map((value) => el("option", { value }, value || words().not_given)));
  const hasHours = dishes.some((dish) => dish.hours.length);
  const told = Object.entries(facts).filter(([topic]) => topic !== "name");
  const lines = [...told.map(([topic, texts]) => `${words().topics[topic] ?? topic}: ${Object.values(texts).join(" / ")}`), ...notes];
  return [
    el("div", { class: "menu-fields" }, nameIn("ko"), nameIn("en"), field(words().topics.currency, select), hasHours && field(words().topics.timezone, zone)),
    hasHours && !timezone && el("p", { class: "notice caution" }, words().needs_zone),
    lines.length > 0 && el("details", {}, el("summary", {}, `${words().facts} (${lines.length})`), points(lines)),
  ];
}

/** For each dish, what the owner should look at: our `text`, and the server's `remark`, which is in English. */
function doubtsIn({ menu, undeclared, labels }) {
  const hasPrices = menu.dishes.some((dish) => dish.prices.length);
  return menu.dishes.map((dish, place) => {
    const remarks = dish.details.filter(([heading]) => heading === CHECK).map(([, remark]) => ({ text: columnsIn(remark), remark }));
    const isPriced = dish.prices.length || dish.details.some(([heading, text]) => heading === "Price" || text.includes("Price: "));
    const texts = [
      ...dish.unknown_allergens.map(unknownText),
      undeclared[place] && say("undeclared", { foods: foods(undeclared[place], labels) }),
      hasPrices && !isPriced && words().lacks_price,
    ];
    return [...remarks, ...texts.filter(Boolean).map((text) => ({ text }))];
  });
}

/** A remark begins with the column that it is about. */
function columnsIn(remark) {
  const columns = Object.entries(words().columns).filter(([column]) => remark.includes(`${column}: `));
  return language !== "en" && say("compare", { columns: columns.map(([, text]) => text).join(", ") });
}

function doubtList(doubts) {
  const lines = doubts.map(({ text, remark }) => [text, " ", remark && el("span", { lang: "en" }, remark)]);
  return lines.length > 0 && el("div", { class: "notice caution" }, points(lines));
}

function dishCard(draft, place, { allergens }, doubts, correct) {
  const dish = draft.menu.dishes[place];
  const named = (marks) => foods([...new Set(marks.map((mark) => mark.allergen))], draft.labels);
  const line = (kind, label, text) => text && el("p", { class: kind }, el("b", {}, `${label}: `), text);
  const inferred = dish.marks.filter((mark) => mark.basis !== "declared" && mark.allergen in allergens);
  const covered = coveredBy(dish.covers, allergens).length;
  const hasList = declared(dish).length + dish.unknown_allergens.length > 0;
  const coverage = covered ? count(hasList ? "checked" : "none", covered) : words()[hasList ? "unchecked" : "no_data"];
  const tags = [dish.category, ...dish.aliases, ...dish.diets.slice(0, 1).map((diet) => words().diets[diet]), dish.spicy && words().spicy];
  const terms = [...dish.add_ons.map(({ name, prices }) => `${name} +${pricesText(prices)}`), dish.minimum > 1 && count("minimum", dish.minimum), !dish.description.includes(dish.hours_text) && dish.hours_text];
  return el(
    "li",
    { class: "card" },
    el(
      "div",
      { class: "bar" },
      el("div", {}, el("h4", {}, dish.name), el("p", { class: "hint" }, tags.filter(Boolean).join(" · "))),
      el("button", { type: "button", class: "pill", "aria-label": say("correct_dish", dish), "data-key": `${dish.category}\n${dish.name}`, onclick: correct }, words().correct),
    ),
    el("p", { class: "menu-price" }, pricesText(dish.prices), dish.sold_out && ` · ${words().sold_out}`),
    dish.description && el("p", { class: "hint menu-description" }, dish.description),
    terms.some(Boolean) && el("p", { class: "hint" }, terms.filter(Boolean).join(" · ")),
    LEVELS.map((level) => line("menu-allergens", words().levels[level], named(declared(dish).filter((mark) => mark.level === level)))),
    line("hint", words().inferred, named(inferred)),
    el("p", { class: "hint" }, coverage),
    doubtList(doubts),
  );
}
