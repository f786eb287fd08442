// What the server has sent of Isles.

import { MAX_CHAT_LINES } from "./limits.js";

export const state = {
  /** @type {Catalog} */
  catalog: { game: "isles", queued_commands: 1, races: [], spells: [], artifacts: [], rules: [] },
  /** @type {Lobby | null} */
  lobby: null,
  lobbyAt: 0,
  /** @type {Match | null} */
  match: null,
  matchAt: 0,
  /** @type {Board | null} */
  board: null,
  /** @type {Plan | null} */
  plan: null,
  /** @type {Line[]} */
  chat: [],
  /** Counts lines as they come, while `chat` keeps only the latest. */
  chatLineCount: 0,
};

export function leaveMatch() {
  state.match = state.board = state.plan = null;
  state.chat = [];
}

/** @param {Notice} notice @param {boolean} isSnapshot */
export function applyNotice(notice, isSnapshot) {
  if (notice.type === "hall") {
    leaveMatch();
  } else if (notice.type === "match") {
    if (notice.id !== state.match?.id) leaveMatch();
    state.match = notice;
    state.matchAt = Date.now();
  } else if (notice.type === "lobby") {
    state.lobby = notice;
    state.lobbyAt = Date.now();
  } else if (notice.type === "chat") {
    state.chat = [...(isSnapshot ? [] : state.chat), ...notice.lines].slice(-MAX_CHAT_LINES);
    if (!isSnapshot) state.chatLineCount += notice.lines.length;
  } else if (notice.type === "board") {
    state.board = notice;
    state.plan = null;
  } else if (notice.type === "plan") {
    state.plan = notice;
  }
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
