// Logging in, asking for things, and keeping the page's address and the player's place in step.

import { Link } from "./net/link.js";
import { Session } from "./net/session.js";
import { remember } from "./saved.js";
import { absorb, changed, leaveMatch, state } from "./state.js";
import { toast } from "./ui/toast.js";
import { sentence } from "./ui/words.js";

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

/** @param {import("./net/session.js").Credentials} credentials */
export function logIn(credentials) {
  link?.close();
  journeys = 0;
  const session = new Session(credentials, {
    noticed,
    catalogued: (catalog) => learn({ catalog }),
    paused: (pause) => learn({ pause }),
    welcomed(name, token) {
      remember("token", token);
      learn({ name, token });
    },
    ended(code, message) {
      const canReturn = state.hasArrived || code === "replaced";
      learn({ connection: canReturn ? "ended" : "out", error: { code, message }, pause: null });
    },
  });
  link = new Link(session, () => learn({ connection: "lost", pause: null }));
  learn({ connection: "joining", error: null, hasArrived: false });
}

export function logOut() {
  link?.close();
  link = null;
  remember("token", null);
  remember("lands", null);
  leaveMatch();
  history.replaceState(null, "", location.pathname);
  learn({ connection: "out", hasArrived: false, lobby: null, name: "", token: "", pause: null, error: null });
}
