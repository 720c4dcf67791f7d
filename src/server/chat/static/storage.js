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

export function keep(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
  return value;
}
