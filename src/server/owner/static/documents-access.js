// Who can ask about a collection, and the links that they do it by.

import { el, fill } from "../../chat/dom.js";
import { format, language, strings } from "../../chat/strings.js";
import { api, ROOT } from "./api.js";
import { field, notify, once, shareable } from "./controls.js";

const words = () => strings().documents;
const linkTo = (id) => new URL(`chat?assistant=${encodeURIComponent(id)}`, ROOT).href;
const choice = (type, attributes, ...label) => el("label", { class: "choice" }, el("input", { type, ...attributes }), el("span", {}, label));

/** Who can read the files as things stand, through any assistant. */
export function audienceNotice(assistants, { has_a_key }) {
  const open = assistants.filter(({ audience }) => audience !== "nobody");
  const groups = [...new Set(open.flatMap(({ groups }) => groups))].join(", ");
  const audience = open.some(({ audience }) => audience === "everyone") ? "everyone" : open.length ? "groups" : "nobody";
  const others = open.filter(({ is_own }) => !is_own).map(({ title }) => title).join(", ");
  if (!has_a_key) return el("p", { class: "notice caution" }, words().no_key);
  return el(
    "p",
    { class: `notice ${audience === "everyone" ? "caution" : "calm"}` },
    format(words().read_by[audience], { groups }),
    others && ` ${format(words().through_others, { names: others })}`,
  );
}

/** `onSaved` gets the collection as it then is. */
export function accessCard(element, path, { name, assistants }, onSaved) {
  const own = assistants.find(({ is_own }) => is_own);
  const title = el("input", { required: "", maxlength: 80, pattern: ".*\\S.*", value: own?.title ?? (name === "default" ? words().default_title : name) });
  const groups = el("input", { value: own?.groups.join(", "), pattern: ".*[^\\s,].*", autocapitalize: "none", placeholder: words().groups_example });
  const groupsField = field(words().groups, groups);
  const option = (value) =>
    choice("radio", { name: "audience", value, checked: value === (own?.audience ?? "nobody") ? "" : undefined }, words().audiences[value]);
  const follow = () => {
    groups.required = form.elements.audience.value === "groups";
    groups.disabled = groupsField.hidden = !groups.required;
  };
  const save = async () => {
    const named = groups.required ? groups.value.split(",").filter((group) => group.trim()) : [];
    const contents = await api(`${path}/access`, { method: "PUT", body: { title: title.value, audience: form.elements.audience.value, groups: named } });
    accessCard(element, path, contents, onSaved);
    onSaved(contents);
    notify(words().saved);
  };
  const form = el(
    "form",
    { class: "stack", onsubmit: once(save), onchange: follow },
    el("fieldset", { "aria-label": words().who }, ["nobody", "everyone", "groups"].map(option)),
    groupsField,
    field(words().assistant_title, title),
    el("div", { class: "actions" }, el("button", { class: "pill solid", "data-key": "save" }, words().save)),
  );
  follow();
  fill(
    element,
    el("h2", {}, words().who),
    form,
    own?.audience === "everyone" && el("div", { class: "links" }, el("h3", {}, words().link), shareable(linkTo(own.id))),
    own?.audience === "groups" && memberLinks(own),
  );
}

function memberLinks({ id, groups }) {
  const member = el("input", { required: "", maxlength: 200, pattern: ".*\\S.*", autocapitalize: "none" });
  const boxes = groups.map((value, at) => choice("checkbox", { name: "group", value, checked: at ? undefined : "" }, value));
  const issued = el("div", { class: "stack", role: "status" });
  const issue = async () => {
    const chosen = new FormData(form).getAll("group");
    if (!chosen.length) return notify(words().choose_a_group, { failed: true });
    const { guest_id, token, expires_at } = await api("guests/token", { body: { guest_id: member.value.trim(), groups: chosen } });
    const time = new Date(expires_at * 1000).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
    fill(issued, el("p", { class: "notice calm" }, format(words().expires, { name: guest_id, time })), shareable(`${linkTo(id)}#token=${token}`));
  };
  const form = el(
    "form",
    { class: "stack links", onsubmit: once(issue) },
    el("h3", {}, words().member_link),
    field(words().member, member),
    el("fieldset", { "aria-label": words().member_groups }, boxes),
    el("div", { class: "actions" }, el("button", { class: "pill" }, words().issue)),
    issued,
  );
  return form;
}
