import { state } from "../state.js";

export const TURN_LENGTHS = [10, 30, 60, 120, 300, 900, 3600, 4 * 3600, 12 * 3600, 24 * 3600];

/** @param {number | null} seat */
export function seatName(seat) {
  return seat === null ? "Neutral" : (state.match?.seats[seat]?.name ?? `Seat ${seat + 1}`);
}

/** The server writes a seat as {0}. @param {string} text */
export function withNames(text) {
  return text.replace(/\{([0-7])\}/g, (_, seat) => seatName(Number(seat)));
}
