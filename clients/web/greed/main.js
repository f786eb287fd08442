// Shows the page that suits the state: the title, or the game.

import { startLogin } from "../common/account/login.js";
import { changed, login, subscribe } from "../common/state.js";
import { showConnection } from "../common/ui/connection.js";
import { closeDialogs } from "../common/ui/dialog.js";
import { byId } from "../common/ui/dom.js";
import { GreedSession } from "../sdk/greed/index.js";
import { endedPage, failedPage, loginPage, waitingPage } from "./title.js";

/** @import { Missed } from "./screen.js" */

/**
 * The latest session, with what has come before its screen.
 * @type {{session: GreedSession, missed: Missed, stops: (() => void)[]} | null}
 */
let latest = null;
/** The art and the renderer load while the player types a name. @type {typeof import("./screen.js") | null} */
let loaded = null;
/** @type {{make: () => Page, session?: GreedSession, page: Page} | null} */
export let shown = null;
/** Why the game cannot be shown. */
let failure = "";

function gamePage() {
  if (!loaded || !latest) return waitingPage();
  for (const stop of latest.stops) stop();
  return new loaded.Screen(latest.session, latest.missed);
}

function brokenPage() {
  return failedPage(failure);
}

function suitablePage() {
  if (failure) return brokenPage;
  if (login.connection === "ended") return endedPage;
  if (login.connection === "out") return loginPage;
  // The form stays up while it is being answered, so that a refusal finds what was typed.
  if (!login.hasSnapshot || !loaded) return shown?.make === loginPage ? loginPage : waitingPage;
  return gamePage;
}

function render() {
  const make = suitablePage();
  // Signing other devices out logs in anew, and the old screen stays up until that has worked.
  const isNewSession = make === gamePage && latest?.session.isAttached && latest.session !== shown?.session;
  if (shown?.make !== make || isNewSession) {
    shown?.page.close?.();
    if (shown?.make !== make) closeDialogs();
    shown = null;
    try {
      shown = { make, session: latest?.session, page: make() };
    } catch (error) {
      return fail(error);
    }
    byId("page").replaceChildren(shown.page.element);
  }
  shown.page.update();
  showConnection();
}

/** @param {unknown} error */
function fail(error) {
  failure = error instanceof Error ? error.message : String(error);
  changed();
}

import("./screen.js").then((module) => {
  loaded = module;
  changed();
}, fail);
startLogin({
  name: "greed",
  makeSession(credentials) {
    const session = new GreedSession(credentials);
    /** @type {Missed} */
    const missed = { notices: [], countdowns: [] };
    const stops = [
      session.on("notice", (notice) => missed.notices.push(notice)),
      session.on("countdown", (countdown) => missed.countdowns.push(countdown)),
    ];
    latest = { session, missed, stops };
    return session;
  },
  onUpdate() {},
  onLeave() {},
  onPlayerChange() {},
  belongings: () => (latest?.session.isAttached ? `a mech of level ${latest.session.view.me.level}` : ""),
  accountOptions: () => null,
});
subscribe(render);
render();
