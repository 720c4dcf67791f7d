// The Tables tab: for one waiter, the staff's link, the tables and the latest orders.

import { el, fill } from "../../chat/dom.js";
import { language, strings } from "../../chat/strings.js";
import { ROOT, api } from "./api.js";
import { agreed, attempt, button, field, notify, shareable } from "./controls.js";
import { tablesView } from "./tables-cards.js";
import { ordersView } from "./tables-orders.js";
import { qrViews } from "./tables-qr.js";

const THIS_MACHINE = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

let chosen;

export async function show(element) {
  const [words, server] = [strings().tables, await api("owner/restaurants")];
  const { waiters } = server;
  // The latest is the one that the owner has just published.
  const waiter = waiters.find(({ assistant }) => assistant === chosen) ?? waiters.at(-1);
  if (!waiter) return fill(element, el("p", { class: "card" }, words.no_waiter));
  const path = `owner/restaurants/${encodeURIComponent(waiter.restaurant)}`;
  const sections = await Promise.all([staffView(path), tablesView(path, waiter, server), ordersView(waiter.restaurant)]);
  const warnings = [THIS_MACHINE.test(ROOT.hostname) && words.loopback, !server.has_key && words.no_key, !server.takes_anonymous_guests && words.no_guests];
  const onchange = ({ target }) => {
    [chosen, element.inert] = [target.value, true];
    attempt(() => show(element)).finally(() => ((element.inert = false), element.querySelector("select").focus()));
  };
  const option = (each) => el("option", { value: each.assistant, selected: each === waiter ? "" : undefined }, labelOf(each));
  fill(
    element,
    waiters.length > 1 && field(words.restaurant, el("select", { onchange }, waiters.map(option))),
    warnings.filter(Boolean).map((text) => el("p", { class: "notice caution" }, text)),
    sections,
  );
}

function labelOf({ names, title, restaurant }) {
  const name = title ?? names[language] ?? strings().tables.default_waiter;
  return name === restaurant ? name : `${name} (${restaurant})`;
}

async function staffView(path) {
  const [words, section] = [strings().tables.staff, el("section", { class: "card staff-link" })];
  async function load(replace) {
    const { token } = await api(`${path}/staff-token`, { body: { replace } });
    const link = new URL(`staff#token=${token}`, ROOT).href;
    const [code] = await qrViews([{ link, label: words.title }]);
    const text = el("div", { class: "stack" }, el("h2", {}, words.title), el("p", {}, words.about), shareable(link));
    text.append(el("div", { class: "actions" }, button(words.replacing.yes, replaceLink, { "data-key": "staff" })));
    return fill(section, text, code);
  }
  async function replaceLink() {
    if (!(await agreed(words.replacing))) return;
    await load(true);
    notify(words.replaced);
  }
  return load(false);
}
