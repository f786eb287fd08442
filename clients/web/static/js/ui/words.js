import { state } from "../state.js";

export const TURN_LENGTHS = [10, 30, 60, 120, 300, 900, 3600, 4 * 3600, 12 * 3600, 24 * 3600];

/** @param {number} amount @param {string} one @param {string} many */
export function count(amount, one, many = `${one}s`) {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text */
export function sentence(text) {
  return capital(text) + (/[.!?…]$/.test(text) ? "" : ".");
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds % 3600 === 0) return count(seconds / 3600, "hour");
  return seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second");
}

/** @param {number | null} seat */
export function seatName(seat) {
  return seat === null ? "Neutral" : (state.match?.seats[seat]?.name ?? `Seat ${seat + 1}`);
}

/** The server writes a seat as {0}. @param {string} text */
export function withNames(text) {
  return text.replace(/\{([0-7])\}/g, (_, seat) => seatName(Number(seat)));
}
