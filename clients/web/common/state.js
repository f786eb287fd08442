// The state of the login, and the subscribers that redraw when it or a game's state changes.

export const login = {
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
  hasSnapshot: false,
  /** Set by `startLogin`. */
  game: /** @type {Game} */ ({}),
};

/** @type {Set<() => void>} */
const subscribers = new Set();

let isScheduled = false;

/** @param {() => void} subscriber */
export function subscribe(subscriber) {
  subscribers.add(subscriber);
}

/** Tell the subscribers, once for all that changes in this task. */
export function changed() {
  if (isScheduled) return;
  isScheduled = true;
  queueMicrotask(() => {
    isScheduled = false;
    for (const subscriber of subscribers) subscriber();
  });
}
