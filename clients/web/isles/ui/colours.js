import { raceOf } from "../state.js";

const SEATS = ["#58a6ff", "#ff6b6b", "#ffd24d", "#c08cff", "#2fd6b5", "#ff9a47", "#ff8fcf", "#b0e04f"];
const NEUTRAL = "#b4b2ac";
const UNDEAD = "#93b39a";

/** @param {number | null} seat @param {string | null} race */
export function sideColour(seat, race = null) {
  if (seat !== null) return SEATS[seat];
  return raceOf(race)?.sphere === null ? UNDEAD : NEUTRAL;
}

/** @param {string} from #rrggbb @param {string} to @param {number} share of `to` */
export function mix(from, to, share) {
  const channel = (/** @type {string} */ colour, /** @type {number} */ at) =>
    Number.parseInt(colour.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
