// What the server has sent of Isles.

import { IslesView } from "../sdk/isles/index.js";

/** The session's view, which stays up while a new session logs in. */
export const state = {
  ...new IslesView(),
  lobbyAt: 0,
  matchAt: 0,
  /** Counts lines as they come, while `chat` keeps only the latest. */
  chatLineCount: 0,
};

/** @param {Notice} notice @param {boolean} isSnapshot */
export function noteArrival(notice, isSnapshot) {
  if (notice.type === "match") state.matchAt = Date.now();
  if (notice.type === "lobby") state.lobbyAt = Date.now();
  if (notice.type === "chat" && !isSnapshot) state.chatLineCount += notice.lines.length;
}

/** @param {string | null} key */
export function raceOf(key) {
  return state.catalog.races.find((race) => race.key === key);
}

export function mySeat() {
  const { match } = state;
  return match && match.seat !== null ? match.seats[match.seat] : null;
}

export function isPlaying() {
  return state.match?.state === "playing" && mySeat()?.is_out === false;
}

/** A stand-in is always ready, but its seat's owner is still awaited. */
export function isMyMove() {
  const seat = mySeat();
  return isPlaying() && seat !== null && (!seat.is_ready || seat.has_stand_in);
}
