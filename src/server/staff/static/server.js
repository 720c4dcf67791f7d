// The staff's token, and requests made with it.

import { Trouble, request } from "../../chat/http.js";
import { keep, recall } from "../../chat/storage.js";

/** The server answers within about 3 s even when nothing is new. */
const PATIENCE_MS = 6000;

const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token");

// The tab's own history comes before the browser's storage, so two restaurants' screens can be open side by side.
const token = tokenInAddress() || history.state?.token || recall("staff");
history.replaceState({ token }, "", location.pathname + location.search);
addEventListener("hashchange", () => tokenInAddress() && location.reload());

export const restaurant = restaurantIn(token);
if (restaurant) keep("staff", token);

function restaurantIn(given) {
  try {
    const claims = atob(given.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(claims, (each) => each.charCodeAt(0)))).sub;
  } catch {
    return null;
  }
}

export async function call(path, body) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await request(`staff/restaurants/${encodeURIComponent(restaurant)}/${path}`, { body, token, signal });
  if (response.status === 204) return null;
  return response.json().catch(() => Promise.reject(new Trouble("offline")));
}
