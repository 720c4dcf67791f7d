// Who the guest is: a token that is fetched when first needed, and renewed when the server stops taking it.

import { request, Trouble } from "./http.js";
import { forgetGuest, keep, recall } from "./storage.js";

let firstToken = null;

/** Take a token that the owner's backend put in the link, and out of the address bar, where it could be shared. */
export function acceptInvitation() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  // On a shared tablet, the last party's allergies are not this one's to see.
  // An expired token has been dropped, so whom it was for is kept apart.
  const previous = guestIn(recall("guest")?.token) ?? recall("invited");
  if (keep("invited", guestIn(token)) !== previous) forgetGuest();
  keep("guest", { token });
  history.replaceState(null, "", location.pathname + location.search);
  return true;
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
  try {
    return await request(path, { ...options, token: guest.token });
  } catch (trouble) {
    if (trouble.code !== "bad_token") throw trouble;
  }
  const { token } = (await renewed(guest)) ?? {};
  if (token) return request(path, { ...options, token });
  // Carrying on as a new guest would lose their allergies without a word, so they are told.
  if (!unnoticed) keep("guest", null);
  throw new Trouble("expired");
}

async function renewed({ renewal }) {
  try {
    if (renewal) return await newToken({ renewal });
  } catch (trouble) {
    if (trouble.code !== "bad_token") throw trouble;
  }
  return null;
}

async function newToken(body) {
  const { token, renewal } = await (await request("guests/token", { body })).json();
  return keep("guest", { token, renewal });
}
