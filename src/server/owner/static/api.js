// Requests as the owner. The key is kept in this module alone: the guests' page shares the browser's storage and cookies.

export const ROOT = new URL("../..", import.meta.url);

let key = "";

export function useKey(given) {
  key = given;
}

/** Why a request failed. `code` picks the page's words, and `detail` is the server's. */
export class Failure extends Error {
  constructor(code, detail = "") {
    super(code);
    Object.assign(this, { code, detail });
  }
}

/**
 * Resolves to the answer's JSON, or to a Blob if `as` is "blob". `body` is JSON or a FormData.
 * `onProgress` gets the share of the body that has been sent, which `fetch` can't tell.
 */
export function api(path, { body, method = body ? "POST" : "GET", as = "json", onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
    const isJson = body && !(body instanceof FormData);
    request.open(method, new URL(path, ROOT));
    if (key) request.setRequestHeader("Authorization", `Bearer ${key}`);
    if (isJson) request.setRequestHeader("Content-Type", "application/json");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onerror = () => reject(new Failure("offline"));
    request.onload = async () => {
      const { status, response } = request;
      if (status < 300 && as === "blob") return resolve(response);
      const answer = await response.text().then(JSON.parse).catch(() => null);
      if (status < 300) return resolve(answer);
      const detail = answer?.detail?.[0]?.msg ?? answer?.detail;
      reject(new Failure(answer?.code ?? (status === 413 ? "too_large" : "failed"), typeof detail === "string" ? detail : ""));
    };
    request.send(isJson ? JSON.stringify(body) : body);
  });
}
