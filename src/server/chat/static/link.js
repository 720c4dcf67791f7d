// What the page's address says: the assistant, an invitation, and a table's code.

import { acceptInvitation } from "./guest.js";
import { takeSeat } from "./seat.js";
import { recall } from "./storage.js";

export const namedAssistant = new URLSearchParams(location.search).get("assistant");

/** Take the link's token and code out of the address bar, where they could be shared. Says whether it had any. */
function take() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [token, code] = [given.get("token"), given.get("table")];
  if (!token && !code) return false;
  if (token) acceptInvitation(token);
  if (code) takeSeat(namedAssistant ?? "waiter", code);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export function followLinks() {
  take();
  addEventListener("hashchange", () => take() && location.reload());
  // Another tab, or a page that Back brings up, must not go on showing the last person's conversation.
  const invited = recall("invited");
  for (const event of ["storage", "pageshow"]) addEventListener(event, () => recall("invited") !== invited && location.reload());
}
