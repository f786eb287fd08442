// What this browser remembers. Where storage is blocked, it lasts until the page closes.

/** The world's address. Every page lies right beneath it. */
export const ROOT = new URL(".", location.href);
// Every game's keys have this prefix, under which browsers already hold their logins.
const PREFIX = "isles.";
// Worlds under sub-paths of one host share its storage, so each has its path as the prefix instead.
const SCOPE = ROOT.pathname === "/" ? PREFIX : ROOT.pathname;

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} key */
export function readItem(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(SCOPE + key);
  } catch {
    return null;
  }
}

/** What follows the prefix, in each key that has it. @param {string} prefix */
export function keysWithPrefix(prefix) {
  const names = [...unsaved.keys()].map((key) => SCOPE + key);
  try {
    names.push(...Object.keys(localStorage));
  } catch {}
  const start = SCOPE + prefix;
  return [...new Set(names)].filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
}

/** The token of this tab, which a reload keeps. Another tab may play as someone else. */
export function readTabToken() {
  try {
    return sessionStorage.getItem(`${SCOPE}token`);
  } catch {
    return null;
  }
}

/** @param {string} token */
export function writeTabToken(token) {
  try {
    sessionStorage.setItem(`${SCOPE}token`, token);
  } catch {}
}

/** @param {string} key @param {string | null} value */
export function writeItem(key, value) {
  try {
    if (value === null) localStorage.removeItem(SCOPE + key);
    else localStorage.setItem(SCOPE + key, value);
  } catch {
    unsaved.set(key, value);
  }
}
