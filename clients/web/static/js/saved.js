// What this browser remembers. Where storage is blocked, it lasts until the page closes.

/** @typedef {"token" | "name" | "race" | "notify" | "coached" | "lands" | `key.${string}`} Key */

/** @type {Map<Key, string | null>} */
const unsaved = new Map();

/** @param {Key} key */
export function recall(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(`isles.${key}`);
  } catch {
    return null;
  }
}

/** What follows the prefix, in each key that has it. @param {string} prefix */
export function recallAll(prefix) {
  const names = [...unsaved.keys()].map((key) => `isles.${key}`);
  try {
    names.push(...Object.keys(localStorage));
  } catch {}
  const start = `isles.${prefix}`;
  return [...new Set(names)].filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
}

/** The token of this tab, which a reload keeps. Another tab may play as someone else. */
export function recallTabToken() {
  try {
    return sessionStorage.getItem("isles.token");
  } catch {
    return null;
  }
}

/** @param {string} token */
export function rememberTabToken(token) {
  try {
    sessionStorage.setItem("isles.token", token);
  } catch {}
}

/** @param {Key} key @param {string | null} value */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`isles.${key}`);
    else localStorage.setItem(`isles.${key}`, value);
  } catch {
    unsaved.set(key, value);
  }
}
