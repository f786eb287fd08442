// The land as this browser last showed it, so that a player who returns sees what has sunk meanwhile.

import { recall, remember } from "../saved.js";

const KEPT_MATCHES = 6;

/** @returns {[string, Region[]][]} */
function kept() {
  try {
    return JSON.parse(recall("lands") ?? "[]");
  } catch {
    return [];
  }
}

/** @param {string} match @param {Region[]} regions @returns {Region[] | undefined} what they replace */
export function swapLands(match, regions) {
  const all = kept();
  const others = all.filter(([id]) => id !== match);
  remember("lands", JSON.stringify([[match, regions], ...others].slice(0, KEPT_MATCHES)));
  return all.find(([id]) => id === match)?.[1];
}
