// Logging in, asking for things, and keeping the page's address and the player's place in step.

import { Link } from "./net/link.js";
import { Session } from "./net/session.js";
import { recall, remember } from "./saved.js";
import { absorb, changed, leaveMatch, state } from "./state.js";
import { toast } from "./ui/toast.js";
import { sentence } from "./ui/words.js";

/** @import { Credentials, Failure } from "./net/session.js" */

const DEAD_TOKENS = ["revoked", "deleted"];
// A line from the operators comes unasked, perhaps while the player looks elsewhere.
const INFO_MS = 30_000;

/** @type {Link | null} */
let link = null;
let journeys = 0;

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

/** @param {Notice[]} notices @param {boolean} isSnapshot */
function noticed(notices, isSnapshot) {
  for (const notice of notices) {
    absorb(notice, isSnapshot);
    if (notice.type === "refusal") toast(sentence(notice.reason));
    if (notice.type === "hall" && notice.message) toast(sentence(notice.message));
    if (notice.type === "info") toast(notice.text, INFO_MS);
  }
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

/** @param {string} name @param {string} token @param {boolean} isGuest */
function welcomed(name, token, isGuest) {
  if ((recall("name") ?? name) !== name) remember("lands", null);
  remember("name", name);
  remember("token", token);
  learn({ name, token, isGuest });
}

/** @param {Failure} error */
function ended(error) {
  const isDead = DEAD_TOKENS.includes(error.code);
  // Another tab may have saved a newer one.
  if (isDead && recall("token") === state.token) remember("token", null);
  if (isDead) leave(error);
  // A token that was revoked while this device was away is simply unknown.
  else if (error.code === "bad_token") leave({ ...error, code: "revoked" });
  else learn({ connection: "ended", error, pause: null });
}

/** Back to the title page. @param {Failure | null} error */
export function leave(error = null) {
  link?.close();
  link = null;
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

/** With what was typed on the title page. @param {Credentials} credentials */
export function logIn(credentials) {
  connect(credentials, (failure) => failure && leave(failure));
  learn({ connection: "joining", error: null, hasArrived: false });
}

/** As the player whom this browser remembers. */
export function comeBack() {
  const token = recall("token") ?? state.token;
  connect({ token }, (failure) => failure && ended(failure));
  learn({ connection: "joining", error: null, hasArrived: false, token });
}

export function logOut() {
  for (const key of /** @type {const} */ (["token", "name", "lands"])) remember(key, null);
  history.replaceState(null, "", location.pathname);
  leave();
}

/** @param {Record<string, string | null>} request */
async function changeAccount(request) {
  return link ? link.changeAccount(request) : { code: "closed", message: "you are not logged in" };
}

/** @param {string} password @param {string | null} old */
export async function setPassword(password, old) {
  const failure = await changeAccount({ action: "set_password", password, old_password: old });
  // A guest may have been given a password elsewhere since this login.
  if (!failure || failure.code === "wrong_password") learn({ isGuest: false });
  return failure;
}

/**
 * Revoking spares this browser's token, which others may have as a login key. So it first gets a new one.
 * @param {string} password
 */
export async function signOutOthers(password) {
  const { name, token } = state;
  /** @type {Failure | null} */
  const refusal = await new Promise((answered) => connect({ name, password }, answered));
  if (!refusal) return changeAccount({ action: "revoke_tokens" });
  connect({ token }, (failure) => failure && ended(failure));
  return refusal;
}
