// The land as this browser last showed it, so that a player who returns sees what has sunk meanwhile.

import { readItem, writeItem } from "../../common/storage.js";
import { MAX_SAVED_MATCHES } from "../limits.js";

/** @returns {[string, Region[]][]} */
function kept() {
  try {
    return JSON.parse(readItem("lands") ?? "[]");
  } catch {
    return [];
  }
}

/** @param {string} match @param {Region[]} regions @returns {Region[] | undefined} what they replace */
export function swapLands(match, regions) {
  const all = kept();
  const others = all.filter(([id]) => id !== match);
  writeItem("lands", JSON.stringify([[match, regions], ...others].slice(0, MAX_SAVED_MATCHES)));
  return all.find(([id]) => id === match)?.[1];
}
