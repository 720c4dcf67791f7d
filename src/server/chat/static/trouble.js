// What went wrong, and the way forward.

import { byId, el, fill } from "./dom.js";
import { strings } from "./strings.js";

const ALIKE = { not_found: "expired", bad_token: "expired", not_public: "closed", no_key: "closed", other_site: "closed" };
const WAY_FORWARD = { expired: "start_again", too_long: "edit" };

/** `actions` has a function for each way forward. */
export function showTrouble(trouble, actions) {
  if (!trouble) return fill(byId("trouble"));
  const { troubles, hints, ways } = strings();
  const code = ALIKE[trouble.code] ?? trouble.code;
  const way = WAY_FORWARD[code] ?? "retry";
  const detail = hints[trouble.code] ?? trouble.detail;
  return fill(
    byId("trouble"),
    el("p", {}, troubles[code] ?? troubles.failed),
    detail && el("p", { class: "detail" }, detail),
    el("button", { type: "button", onclick: () => actions[way]() }, ways[way]),
  );
}
