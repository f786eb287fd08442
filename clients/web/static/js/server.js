// Logging in, asking for things, and keeping the page's address and the player's place in step.

import { adoptOldToken, allKeys, dropKey, keepKey, keyOf, makeToken, usableKeys } from "./keyring.js";
import { syncCookies } from "./net/cookies.js";
import { Link } from "./net/link.js";
import { discardKey, resumeRevoking } from "./net/revoking.js";
import { Session } from "./net/session.js";
import { recall, recallTabToken, remember, rememberTabToken } from "./saved.js";
import { absorb, changed, isPlaying, leaveMatch, state } from "./state.js";
import { EXPOSED } from "./ui/passwords.js";
import { toast } from "./ui/toast.js";
import { sentence } from "./ui/words.js";

/** @import { Credentials, Failure } from "./net/session.js" */

const DEAD_TOKENS = ["revoked", "deleted"];
const SIGNED_OUT = { code: "revoked", message: "this device is no longer signed in" };
const NEEDS_TLS = { code: "needs_tls", message: EXPOSED };
// A line from the operators comes unasked, perhaps while the player looks elsewhere.
const INFO_MS = 30_000;
const URGING_TURN = 3;

/** @type {Link | null} */
let link = null;
let journeys = 0;
let wasUrged = false;
/** The token of a sign-up that has not been answered. @type {string | null} */
let signingUp = null;

/** @param {string | null} match */
export function addressOf(match) {
  return match ? `#/m/${match}` : "#/";
}

export function matchInAddress() {
  return /^#\/m\/([a-z2-7]{16})$/.exec(location.hash)?.[1] ?? null;
}

/** @param {Asked} request */
export function ask(request) {
  return link?.send(request) ?? Promise.resolve(false);
}

/** Ask for something that takes the player elsewhere. @param {Asked} request */
export async function travel(request) {
  journeys += 1;
  const isDone = await ask(request);
  journeys -= 1;
  if (isDone && request.do === "host") history.pushState(null, "");
  showPlace();
  return isDone;
}

export function followAddress() {
  if (!state.hasArrived) return;
  const match = matchInAddress();
  if (!match && location.hash.startsWith("#/m/")) toast("That link to a match is not whole.");
  if (journeys || match !== (state.match?.id ?? null)) travel({ do: "open", match });
  else showPlace();
}

function showPlace() {
  if (!journeys && state.hasArrived) history.replaceState(null, "", addressOf(state.match?.id ?? null));
}

/** Once, for a guest who came by a match's link and may never see the lobby's reminder. */
function urgePassword() {
  if (wasUrged || !state.isGuest || !state.canSendPassword || !isPlaying()) return;
  wasUrged = (state.match?.turn ?? 0) >= URGING_TURN;
  if (wasUrged) toast("Only this browser has the key to your matches. Set a password in the lobby.");
}

/** @param {Notice[]} notices @param {boolean} isSnapshot */
function noticed(notices, isSnapshot) {
  for (const notice of notices) {
    absorb(notice, isSnapshot);
    if (notice.type === "refusal") toast(sentence(notice.reason));
    if (notice.type === "hall" && notice.message) toast(sentence(notice.message));
    if (notice.type === "info") toast(notice.text, INFO_MS);
  }
  urgePassword();
  if (isSnapshot) {
    const hasWish = !state.hasArrived && location.hash !== "";
    Object.assign(state, { connection: "online", pause: null, hasArrived: true });
    if (hasWish) followAddress();
    else showPlace();
  }
  changed();
}

/** @param {Partial<typeof state>} news */
function learn(news) {
  Object.assign(state, news);
  changed();
}

/** @param {string} name @param {string} token @param {boolean} isGuest @param {number} account */
function welcomed(name, token, isGuest, account) {
  signingUp = null;
  // Another tab has logged out, and that has not reached the server yet.
  if (keyOf(token)?.status === "leaving") return queueMicrotask(() => leave(SIGNED_OUT));
  if ((recall("name") ?? name) !== name) remember("lands", null);
  adoptOldToken();
  keepKey(token, { name, isGuest, account, status: "good", usedAt: Date.now() });
  remember("name", name);
  remember("token", token);
  rememberTabToken(token);
  // A login by password brings a new key, and logging out must leave no older one behind.
  for (const key of isGuest ? [] : usableKeys()) {
    if (key.token !== token && key.name === name && key.account === account) discardKey(key.token);
  }
  syncCookies();
  learn({ name, token, isGuest });
}

/** @param {Failure} error */
function ended(error) {
  const key = keyOf(state.token);
  if (DEAD_TOKENS.includes(error.code)) {
    if (key && key.status !== "leaving") discardKey(key.token);
    leave(error);
  } else if (error.code === "bad_token") {
    // It was revoked while this device was away, or this is another world for now.
    if (key?.status === "good") keepKey(key.token, { status: "refused" });
    leave(key?.isGuest ? { ...error, code: "unknown_guest" } : SIGNED_OUT);
  } else {
    learn({ connection: "ended", error, pause: null });
  }
}

/** Back to the title page. @param {Failure | null} error */
export function leave(error = null) {
  link?.close();
  link = null;
  if (signingUp && keyOf(signingUp)?.status === "pending") {
    if (error?.code === "name_taken" || error?.code === "bad_name") dropKey(signingUp);
    else keepKey(signingUp, { status: "cancelled" });
  }
  signingUp = null;
  leaveMatch();
  const nobody = { name: "", token: "", isGuest: true };
  learn({ ...nobody, connection: "out", hasArrived: false, lobby: null, pause: null, error });
}

/** @param {Credentials} credentials @param {(failure: Failure | null) => void} answered hears once */
function connect(credentials, answered) {
  link?.close();
  journeys = 0;
  let isIn = false;
  const session = new Session(credentials, {
    noticed,
    catalogued: (catalog) => learn({ catalog }),
    paused: (pause) => learn({ pause }),
    welcomed(...account) {
      welcomed(...account);
      if (!isIn) answered(null);
      isIn = true;
    },
    ended: (code, message) => (isIn ? ended : answered)({ code, message }),
  });
  link = new Link(session, () => learn({ connection: "lost", pause: null }));
}

/** @param {Credentials} credentials */
function enter(credentials) {
  connect(credentials, (failure) => failure && leave(failure));
  learn({ connection: "joining", error: null, hasArrived: false });
}

/** As a new guest, unless this browser has that name's key already. @param {string} name */
export function playAs(name) {
  const known = allKeys().filter((key) => key.name.toLowerCase() === name.toLowerCase());
  const good = known.find(({ status }) => status === "good");
  if (good) return comeBack(good.token);
  // Saved before it is sent, so that neither a lost answer nor a reload can lose the account.
  const token =
    known.find(({ status }) => status === "pending" || status === "cancelled")?.token ?? makeToken();
  keepKey(token, { name, status: "pending", usedAt: Date.now() });
  rememberTabToken(token);
  signingUp = token;
  enter({ name, new_token: token });
}

/** @param {string} name @param {string} password */
export function logInByPassword(name, password) {
  if (state.canSendPassword) enter({ name, password, new_token: makeToken() });
  else leave(NEEDS_TLS);
}

/** With a login key from another device. @param {string} token */
export function logInByKey(token) {
  enter({ token });
}

/** With a key of this browser's. @param {string} token */
export function comeBack(token) {
  connect({ token }, (failure) => failure && ended(failure));
  learn({ connection: "joining", error: null, hasArrived: false, token });
}

/** As the player of this tab, or else the latest of this browser, if there is one. */
export async function start() {
  adoptOldToken();
  resumeRevoking();
  addEventListener("storage", () => {
    if (keyOf(state.token)?.status === "leaving") leave(SIGNED_OUT);
    else changed();
  });
  const syncing = syncCookies();
  const pending = allKeys().find(({ status }) => status === "pending");
  const candidates = [keyOf(recallTabToken()), keyOf(recall("token")), pending];
  let key = candidates.find((each) => each && each.status !== "leaving" && each.status !== "cancelled");
  if (!key && !usableKeys().length) {
    await syncing;
    if (usableKeys().length === 1) key = usableKeys()[0];
  }
  if (!key) leave();
  else if (key.status === "pending") playAs(key.name);
  else comeBack(key.token);
}

/** Back to the title page, from which this player is one tap away. */
export function switchPlayer() {
  history.replaceState(null, "", location.pathname);
  leave();
}

/** @param {string} token */
export function logOut(token) {
  discardKey(token);
  if (recall("token") === token) {
    for (const key of /** @type {const} */ (["token", "name", "lands"])) remember(key, null);
  }
  if (token === state.token) switchPlayer();
  else changed();
}

/** @param {Record<string, string | null>} request */
async function changeAccount(request) {
  return link ? link.changeAccount(request) : { code: "closed", message: "you are not logged in" };
}

/** @param {string} password @param {string | null} old */
export async function setPassword(password, old) {
  if (!state.canSendPassword) return NEEDS_TLS;
  const failure = await changeAccount({ action: "set_password", password, old_password: old });
  // A guest may have been given a password elsewhere since this login.
  if (!failure || failure.code === "wrong_password") {
    keepKey(state.token, { isGuest: false });
    syncCookies();
    learn({ isGuest: false });
  }
  return failure;
}

/**
 * Revoking spares this browser's token, which others may have as a login key. So it first gets a new one.
 * @param {string} password
 */
export async function signOutOthers(password) {
  if (!state.canSendPassword) return NEEDS_TLS;
  const { name, token } = state;
  /** @type {Failure | null} */
  const refusal = await new Promise((answered) =>
    connect({ name, password, new_token: makeToken() }, answered),
  );
  if (!refusal) return changeAccount({ action: "revoke_tokens" });
  connect({ token }, (failure) => failure && ended(failure));
  return refusal;
}
