// Publishing, after the owner has seen what it replaces and changes.

import { el } from "../../chat/dom.js";
import { strings } from "../../chat/strings.js";
import { api } from "./api.js";
import { notify, showDialog } from "./controls.js";
import { count, editionText, foods, pricesText, say, words } from "./menu-text.js";

const MOST_OPEN = 5;

export const pathOf = (name) => `owner/menus/${encodeURIComponent(name)}`;

/**
 * `wanted` has a `menu` or an `edition`. `base` is the edition that was served when the owner began, if any.
 * Resolves to whether it was published.
 */
export async function publish(name, wanted, { base, doubted = 0, isImported = false }) {
  const preview = await api(`${pathOf(name)}/preview`, { body: wanted });
  const { served, audience } = preview.restaurant;
  const tick = (text) => el("label", { class: "menu-tick" }, el("input", { type: "checkbox", required: "" }), text);
  const confirm = (event) => (event.preventDefault(), dialog.close("yes"));
  const form = el(
    "form",
    { class: "stack", onsubmit: confirm },
    el("h2", { tabindex: "-1", autofocus: "" }, count("publish_title", preview.dishes)),
    el("p", {}, served ? say("replaces", { edition: editionText(served) }) : words().replaces_nothing),
    served?.id !== base && el("div", { class: "notice caution" }, el("p", {}, words().overtaken), tick(words().overtaken_tick)),
    preview.changes && changeList(preview),
    doubted > 0 && el("p", { class: "notice caution" }, count("still_doubted", doubted)),
    isImported && tick(words().compared_tick),
    el("p", { class: "hint" }, audience ? words().audience[audience] : words().becomes_public),
    el(
      "div",
      { class: "menu-foot actions" },
      el("button", { class: "pill solid" }, words().publish),
      el("button", { type: "button", class: "pill", onclick: () => dialog.close() }, strings().cancel),
    ),
  );
  const dialog = el("dialog", { class: "menu-dialog", "aria-label": words().publish }, form);
  if ((await showDialog(dialog)) !== "yes") return false;
  await api(pathOf(name), { method: "PUT", body: { ...wanted, replaces: served?.id ?? null, public: !audience } });
  notify(words().published);
  return true;
}

function changeList({ changes, labels }) {
  const allergens = ({ dish, allergens }) => `${dish}: ${foods(allergens, labels)}`;
  const shown = {
    lost_allergens: allergens,
    lost_data: String,
    new_allergens: allergens,
    prices: ({ dish, before, after }) => `${dish}: ${pricesText(before)} → ${pricesText(after)}`,
    gone: String,
    added: String,
    renamed: (names) => names.join(" → "),
    edited: String,
    restaurant: (topic) => (Object.hasOwn(words().topics, topic) ? words().topics[topic] : topic),
  };
  const group = (kind) => {
    const isLoss = kind === "lost_allergens";
    return el(
      "details",
      { class: isLoss ? "notice danger" : "", open: isLoss || changes[kind].length <= MOST_OPEN ? "" : undefined },
      el("summary", {}, `${words().changes[kind]} (${changes[kind].length})`),
      isLoss && el("p", {}, words().loss_warning),
      el("ul", { class: "menu-points" }, changes[kind].map((each) => el("li", {}, shown[kind](each)))),
    );
  };
  const kinds = Object.keys(shown).filter((kind) => changes[kind].length);
  return kinds.length ? el("div", {}, kinds.map(group)) : el("p", {}, words().no_changes);
}
