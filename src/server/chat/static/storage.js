// What the browser keeps between visits. Where it refuses storage, the page works until it is reloaded.

const PREFIX = "hansang.1.";
const unsaved = new Map();

export function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

/** Everything that belongs to a guest, as against the browser's own choices. */
export function forgetGuest(except = []) {
  const isGuests = (key) => /^(needs$|unheard|seat$|(thread|shown|ratings|visit|tickets)\.)/.test(key) && !except.includes(key);
  let keys = [...unsaved.keys()];
  try {
    keys = keys.concat(Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])));
  } catch {}
  for (const key of keys.filter(isGuests)) keep(key, null);
}

export function keep(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
  return value;
}
