// Logging in and out, and staying connected.

import { Connection, makeToken } from "../../sdk/index.js";
import { changed, login } from "../state.js";
import { ROOT, readItem, readTabToken, writeItem, writeTabToken } from "../storage.js";
import { NO_TLS_WARNING } from "../ui/fields.js";
import { syncCookies } from "./cookies.js";
import { adoptOldToken, allKeys, dropKey, keyOf, saveKey, usableKeys } from "./login-keys.js";
import { discardKey, resumeRevocations } from "./revoke.js";

/** @import { Login, Session } from "../../sdk/session.js" */

const DEAD_TOKENS = ["revoked", "deleted"];
const SIGNED_OUT = { code: "revoked", message: "this device is no longer signed in" };
const NEEDS_TLS = { code: "needs_tls", message: NO_TLS_WARNING };

/** @type {{session: Session<object>, connection: Connection, unsubscribe: (() => void)[]} | null} */
let current = null;
/** The token of a sign-up that has not been answered. @type {string | null} */
let signingUp = null;

/** @param {Partial<typeof login>} changes */
function update(changes) {
  Object.assign(login, changes);
  changed();
}

function disconnect() {
  for (const stop of current?.unsubscribe ?? []) stop();
  current?.session.close();
  current = null;
}

/** @param {Session<object>} session */
function onWelcome({ name, token, isGuest, account }) {
  signingUp = null;
  // Another tab has logged out, and that has not reached the server yet.
  if (keyOf(token)?.status === "leaving") return queueMicrotask(() => leave(SIGNED_OUT));
  if ((readItem("name") ?? name) !== name) login.game.onPlayerChange();
  adoptOldToken();
  saveKey(token, { name, isGuest, account, status: "good", usedAt: Date.now() });
  writeItem("name", name);
  writeItem("token", token);
  writeTabToken(token);
  // A login by password brings a new key, and logging out must leave no older one behind.
  for (const key of isGuest ? [] : usableKeys()) {
    if (key.token !== token && key.name === name && key.account === account) discardKey(key.token);
  }
  syncCookies();
  update({ name, token, isGuest });
}

/** @param {Failure} error */
function onEnd(error) {
  const key = keyOf(login.token);
  if (DEAD_TOKENS.includes(error.code)) {
    if (key && key.status !== "leaving") discardKey(key.token);
    leave(error);
  } else if (error.code === "bad_token") {
    // It was revoked while this device was away, or this is another world for now.
    if (key?.status === "good") saveKey(key.token, { status: "refused" });
    leave(key?.isGuest ? { ...error, code: "unknown_guest" } : SIGNED_OUT);
  } else {
    update({ connection: "ended", error, pause: null });
  }
}

/** Back to the title page. @param {Failure | null} error */
export function leave(error = null) {
  disconnect();
  if (signingUp && keyOf(signingUp)?.status === "pending") {
    if (error?.code === "name_taken" || error?.code === "bad_name") dropKey(signingUp);
    else saveKey(signingUp, { status: "cancelled" });
  }
  signingUp = null;
  login.game.onLeave();
  const nobody = { name: "", token: "", isGuest: true };
  update({ ...nobody, connection: "out", hasSnapshot: false, pause: null, error });
}

/** @param {Login} credentials @param {(failure: Failure | null) => void} onResult called once */
function connect(credentials, onResult) {
  disconnect();
  const session = login.game.makeSession(credentials);
  const unsubscribe = [
    session.on("update", ({ isSnapshot }) => {
      const isFirst = isSnapshot && !login.hasSnapshot;
      update(isSnapshot ? { connection: "online", hasSnapshot: true } : {});
      login.game.onUpdate(isSnapshot, isFirst);
    }),
    session.on("status", () => login.pause !== session.pause && update({ pause: session.pause })),
    session.on("lost", () => update({ connection: "lost" })),
    session.on("welcome", ({ isFirst }) => {
      onWelcome(session);
      if (isFirst) onResult(null);
    }),
    session.on("end", ({ code, message }) => (session.isLoggedIn ? onEnd : onResult)({ code, message })),
  ];
  const connection = new Connection(ROOT, session, { isPrivate: () => login.canSendPassword });
  current = { session, connection, unsubscribe };
}

/** @param {Login} credentials */
export function logIn(credentials) {
  connect(credentials, (failure) => failure && leave(failure));
  update({ connection: "joining", error: null, hasSnapshot: false });
}

/** As a new guest, unless this browser has that name's key already. @param {string} name */
export function playAs(name) {
  const known = allKeys().filter((key) => key.name.toLowerCase() === name.toLowerCase());
  const good = known.find(({ status }) => status === "good");
  if (good) return logInWithSavedKey(good.token);
  // Saved before it is sent, so that neither a lost answer nor a reload can lose the account.
  const token =
    known.find(({ status }) => status === "pending" || status === "cancelled")?.token ?? makeToken();
  saveKey(token, { name, status: "pending", usedAt: Date.now() });
  writeTabToken(token);
  signingUp = token;
  logIn({ name, newToken: token });
}

/** @param {string} name @param {string} password */
export function logInByPassword(name, password) {
  if (login.canSendPassword) logIn({ name, password, newToken: makeToken() });
  else leave(NEEDS_TLS);
}

/** With a key of this browser's. @param {string} token */
export function logInWithSavedKey(token) {
  connect({ token }, (failure) => failure && onEnd(failure));
  update({ connection: "joining", error: null, hasSnapshot: false, token });
}

/** As the player of this tab, or else the latest of this browser, if there is one. @param {Game} game */
export async function startLogin(game) {
  login.game = game;
  adoptOldToken();
  resumeRevocations();
  addEventListener("storage", () => {
    if (keyOf(login.token)?.status === "leaving") leave(SIGNED_OUT);
    else changed();
  });
  addEventListener("online", () => current?.connection.renew());
  document.addEventListener("visibilitychange", () => document.hidden || current?.connection.wake());
  const syncing = syncCookies();
  const pending = allKeys().find(({ status }) => status === "pending");
  const candidates = [keyOf(readTabToken()), keyOf(readItem("token")), pending];
  let key = candidates.find((each) => each && each.status !== "leaving" && each.status !== "cancelled");
  if (!key && !usableKeys().length) {
    await syncing;
    if (usableKeys().length === 1) key = usableKeys()[0];
  }
  if (!key) leave();
  else if (key.status === "pending") playAs(key.name);
  else logInWithSavedKey(key.token);
}

/** Back to the title page, from which this player is one tap away. */
export function switchPlayer() {
  history.replaceState(null, "", location.pathname);
  leave();
}

/** @param {string} token */
export function logOut(token) {
  discardKey(token);
  if (readItem("token") === token) {
    writeItem("token", null);
    writeItem("name", null);
    login.game.onPlayerChange();
  }
  if (token === login.token) switchPlayer();
  else changed();
}

/** @param {(session: Session<object>) => Promise<void>} request @returns {Promise<Failure | null>} */
async function changeAccount(request) {
  if (!current) return { code: "closed", message: "you are not logged in" };
  return request(current.session).then(
    () => null,
    ({ code, message }) => ({ code, message }),
  );
}

/** @param {string} password @param {string | null} old */
export async function setPassword(password, old) {
  if (!login.canSendPassword) return NEEDS_TLS;
  const failure = await changeAccount((session) => session.setPassword(password, old ?? undefined));
  // A guest may have been given a password elsewhere since this login.
  if (!failure || failure.code === "wrong_password") {
    saveKey(login.token, { isGuest: false });
    syncCookies();
    update({ isGuest: false });
  }
  return failure;
}

/**
 * Revoking spares this browser's token, which others may have as a login key. So it first gets a new one.
 * @param {string} password
 */
export async function signOutOthers(password) {
  if (!login.canSendPassword) return NEEDS_TLS;
  const { name, token } = login;
  /** @type {Failure | null} */
  const refusal = await new Promise((onResult) =>
    connect({ name, password, newToken: makeToken() }, onResult),
  );
  if (!refusal) return changeAccount((session) => session.revokeTokens());
  connect({ token }, (failure) => failure && onEnd(failure));
  return refusal;
}
