// What went wrong, and the way forward. The cause is for the owner, and is in the server's log.

import { byId, el, fill } from "./dom.js";
import { callsView } from "./reply.js";
import { knownNeeds } from "./shown.js";
import { strings } from "./strings.js";
import { does } from "./taps.js";

const ALIKE = { not_found: "expired", bad_token: "expired", not_public: "closed", no_key: "closed", other_site: "closed" };
const WAY_FORWARD = { expired: "start_again", too_long: "edit", link_expired: "as_guest", forgotten: "show", unheard: "show" };

const codeOf = (trouble) => ALIKE[trouble?.code] ?? trouble?.code;

export const isExpiry = (trouble) => codeOf(trouble) === "expired";

export const isLoss = (trouble) => isExpiry(trouble) || codeOf(trouble) === "forgotten";

export function showTrouble(trouble, actions, isWaiter = false, unanswered = null) {
  // The message that has no reply may have been a call for help.
  const calls = isWaiter && el("p", { class: "detail" }, strings().if_unwell, " ", callsView(strings()));
  fill(byId("trouble"), trouble && [troubleView(trouble, actions, isWaiter, unanswered), calls]);
}

/** `actions` has a function for each way forward. */
export function troubleView(trouble, actions, isWaiter, unanswered) {
  const words = strings();
  const code = codeOf(trouble);
  const way = WAY_FORWARD[code] ?? "retry";
  const items = isWaiter && ["expired", "link_expired"].includes(code) ? knownNeeds().map(({ label }) => label) : trouble.items;
  const troubles = { ...words.troubles, ...(isWaiter && words.waiter.troubles) };
  const doubt = way === "retry" && Object.keys(words.unsure).find((kind) => does(unanswered, kind));
  return [
    el("p", {}, troubles[code] ?? troubles.failed),
    doubt && el("p", {}, el("strong", {}, words.unsure[doubt])),
    items?.length > 0 && el("ul", {}, items.map((item) => el("li", { dir: "auto" }, item))),
    el("button", { type: "button", class: "pill solid", onclick: () => actions[way]() }, words.ways[way]),
  ];
}
