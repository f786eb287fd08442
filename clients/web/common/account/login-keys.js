// Every login key that this browser has. Each is stored by itself, so no tab can overwrite another's.

import { keysWithPrefix, readItem, writeItem } from "../storage.js";

/**
 * A sign-up is "pending" until it is answered, or "cancelled" once nobody waits for that. A key that the world
 * does not know is "refused" but kept, as the world may be put back. One is "leaving" until it is revoked.
 * @typedef {"pending" | "cancelled" | "good" | "refused" | "leaving"} Status
 * @typedef {{token: string, name: string, status: Status, isGuest: boolean, usedAt: number, account?: number}} Key
 */

/** @param {string | null} token @returns {Key | undefined} */
export function keyOf(token) {
  const stored = token && readItem(`key.${token}`);
  if (!stored) return undefined;
  /** @type {Key} */
  const bare = { token, name: "", status: "good", isGuest: true, usedAt: 0 };
  try {
    return { ...bare, ...JSON.parse(stored) };
  } catch {
    return bare;
  }
}

/** The one that was used last comes first. */
export function allKeys() {
  return keysWithPrefix("key.")
    .flatMap((token) => keyOf(token) ?? [])
    .sort((one, other) => other.usedAt - one.usedAt);
}

/** Those that a player may come back with. */
export function usableKeys() {
  return allKeys().filter(({ status }) => status === "good" || status === "refused");
}

/** @param {string} token @param {Partial<Key>} changes */
export function saveKey(token, changes) {
  writeItem(`key.${token}`, JSON.stringify({ ...keyOf(token), ...changes, token: undefined }));
}

/** @param {string} token */
export function dropKey(token) {
  if (readItem("token") === token) writeItem("token", null);
  writeItem(`key.${token}`, null);
}

/** "token" is the key that was used last. In release 0.1.0 it was the only one. */
export function adoptOldToken() {
  const token = readItem("token");
  if (token && !keyOf(token)) saveKey(token, { name: readItem("name") ?? "" });
}

/** @param {Key} key */
export function cookieOf({ token, name }) {
  return `${token}=${encodeURIComponent(name)}`;
}
