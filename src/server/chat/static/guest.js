// Who the guest is: a token that is fetched when first needed, and renewed when the server stops taking it.

import { request, Trouble } from "./http.js";
import { changeSeat, codeFor } from "./seat.js";
import { forgetGuest, keep, recall } from "./storage.js";

let firstToken = null;

/** A guest whom the owner named. Their token came in a link, and can't be renewed or given a table. */
export const isMember = () => Boolean(recall("guest") && !recall("guest").renewal);

/** Take a token that the owner's backend put in the link. */
export function acceptInvitation(token) {
  const invited = guestIn(token);
  // On a shared computer, the last person's conversations and allergies are not this one's to see.
  if (!invited || invited !== (guestIn(recall("guest")?.token) ?? recall("invited"))) forgetGuest();
  keep("guest", { token });
  keep("invited", invited);
}

/** Go on as an anonymous guest. The names of the allergies stay, so that the page says which the waiter lacks. */
export function dropInvitation() {
  forgetGuest(["needs", "unheard", "unheard_needs", "seat"]);
  keep("guest", null);
  keep("invited", null);
}

function guestIn(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).sub;
  } catch {
    return null;
  }
}

/** `unnoticed` is for a request whose failure the guest won't be told of. */
export async function asGuest(path, { unnoticed, ...options } = {}) {
  // Two requests at once must not make two guests.
  const guest = recall("guest") ?? (await (firstToken ??= newToken({}).finally(() => (firstToken = null))));
  // Only requests about the table's own assistant carry the token that has the table.
  const code = guest.renewal && codeFor(options.body?.assistant_id);
  const held = code ? guest.seated?.code === code && guest.seated.token : guest.token;
  try {
    if (held) return await request(path, { ...options, token: held });
  } catch (trouble) {
    if (trouble.code !== "bad_token") throw trouble;
  }
  if (!guest.renewal) throw new Trouble("link_expired");
  const token = await renewed(guest.renewal, code);
  if (token) return request(path, { ...options, token });
  // Carrying on as a new guest would lose their allergies without a word, so they are told.
  if (!unnoticed) keep("guest", null);
  throw new Trouble("expired");
}

async function renewed(renewal, code) {
  try {
    const guest = await newToken({ renewal, table: code ?? undefined });
    return code ? guest.seated.token : guest.token;
  } catch (trouble) {
    if (trouble.code === "bad_token") return null;
    if (trouble.code !== "bad_table_code") throw trouble;
  }
  changeSeat(code, { isReplaced: true });
  return renewed(renewal);
}

async function newToken(body) {
  const { token, renewal } = await (await request("guests/token", { body })).json();
  const fresh = body.table ? { seated: { code: body.table, token } } : { token };
  return keep("guest", { token, ...(body.renewal && recall("guest")), renewal, ...fresh });
}
