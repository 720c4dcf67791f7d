// What went wrong, and the way forward. The cause is for the owner, and is in the server's log.

import { byId, el, fill } from "./dom.js";
import { callsView } from "./reply.js";
import { knownNeeds } from "./shown.js";
import { strings } from "./strings.js";

const ALIKE = { not_found: "expired", bad_token: "expired", not_public: "closed", no_key: "closed", other_site: "closed" };
const WAY_FORWARD = { expired: "start_again", too_long: "edit", forgotten: "show", unheard: "show" };

const codeOf = (trouble) => ALIKE[trouble?.code] ?? trouble?.code;

export const isExpiry = (trouble) => codeOf(trouble) === "expired";

export const isLoss = (trouble) => isExpiry(trouble) || codeOf(trouble) === "forgotten";

export function showTrouble(trouble, actions, isWaiter = false) {
  // The message that has no reply may have been a call for help.
  const calls = isWaiter && el("p", { class: "detail" }, strings().if_unwell, " ", callsView(strings()));
  fill(byId("trouble"), trouble && [troubleView(trouble, actions, isWaiter), calls]);
}

/** `actions` has a function for each way forward. */
export function troubleView(trouble, actions, isWaiter) {
  const words = strings();
  const code = codeOf(trouble);
  const way = WAY_FORWARD[code] ?? "retry";
  const items = isWaiter && code === "expired" ? knownNeeds().map(({ label }) => label) : trouble.items;
  const troubles = { ...words.troubles, ...(isWaiter && words.waiter.troubles) };
  return [
    el("p", {}, troubles[code] ?? troubles.failed),
    items?.length > 0 && el("ul", {}, items.map((item) => el("li", { dir: "auto" }, item))),
    el("button", { type: "button", class: "pill solid", onclick: () => actions[way]() }, words.ways[way]),
  ];
}
