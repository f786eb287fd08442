// What the server has told us, and who wants to hear when it changes.

const KEPT_CHAT = 100;

export const state = {
  /** @type {"out" | "joining" | "online" | "lost" | "ended"} */
  connection: "joining",
  /** Why the last login was refused or has ended. @type {{code: string, message: string} | null} */
  error: null,
  /** @type {string | null} */
  pause: null,
  name: "",
  token: "",
  /** Whether the account has no password, as far as is known. */
  isGuest: true,
  /** Whether the connection has TLS, or is known to stay in a private network. */
  canSendPassword: isSecureContext,
  /** Whether this login has had a snapshot. */
  hasArrived: false,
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
  linesHeard: 0,
};

/** @type {Set<() => void>} */
const watchers = new Set();
let isDue = false;

/** @param {() => void} watcher @returns {() => void} a way to stop */
export function watch(watcher) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** Tell the watchers, once for all that changes in this task. */
export function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const watcher of watchers) watcher();
  });
}

export function leaveMatch() {
  state.match = state.board = state.plan = null;
  state.chat = [];
}

/** @param {Notice} notice @param {boolean} isSnapshot */
export function absorb(notice, isSnapshot) {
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
    state.chat = [...(isSnapshot ? [] : state.chat), ...notice.lines].slice(-KEPT_CHAT);
    if (!isSnapshot) state.linesHeard += notice.lines.length;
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
