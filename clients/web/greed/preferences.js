// What the options page has changed. This browser keeps it.

import { readItem, writeItem } from "../common/storage.js";

const KEY = "greed.options";

export const preferences = {
  isSlanted: true,
  turnsWithMech: false,
  /** In steps from the size that suits the screen. */
  zoom: 0,
  sound: true,
  hints: true,
  hasPad: true,
  /** The controls that the player has given other keys. @type {Record<string, string[]>} */
  keys: {},
};

try {
  const stored = JSON.parse(readItem(KEY) ?? "{}");
  for (const [name, usual] of Object.entries(preferences)) {
    if (stored[name]?.constructor === usual.constructor) Object.assign(preferences, { [name]: stored[name] });
  }
} catch {
  // Damaged options are as good as none.
}

/** @param {Partial<typeof preferences>} changes */
export function setPreferences(changes) {
  writeItem(KEY, JSON.stringify(Object.assign(preferences, changes)));
}
