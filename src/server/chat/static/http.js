// Requests to the server that this page came from.

const ROOT = new URL("..", import.meta.url);
const PATIENCE_MS = 20_000;

const CODE_OF_STATUS = { 401: "bad_token", 404: "not_found", 409: "busy", 413: "too_long", 429: "server_limit" };

/** Why something failed. `code` picks the words that the guest sees, and `items` are listed under them. */
export class Trouble extends Error {
  constructor(code, items = []) {
    super(code);
    Object.assign(this, { code, items });
  }
}

/** GET, or POST if there is a body. A stream brings its own `signal`, since it may rightly take long. */
export async function request(path, { body, token, signal = AbortSignal.timeout(PATIENCE_MS) } = {}) {
  const response = await fetch(new URL(path, ROOT), {
    method: body ? "POST" : "GET",
    headers: { ...(body && { "Content-Type": "application/json" }), ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal,
  }).catch(() => {
    throw new Trouble("offline");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Trouble(refusal.code ?? CODE_OF_STATUS[response.status] ?? "failed");
}
