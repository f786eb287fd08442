// What this browser remembers. Where storage is blocked, it lasts until the page closes.

/** @typedef {"token" | "name" | "race" | "notify" | "coached" | "lands"} Key */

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

/** @param {Key} key @param {string | null} value */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`isles.${key}`);
    else localStorage.setItem(`isles.${key}`, value);
  } catch {
    unsaved.set(key, value);
  }
}
