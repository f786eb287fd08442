// Shows the page that suits the state.

import { startLogin } from "../common/account/login.js";
import { login, subscribe } from "../common/state.js";
import { showConnection } from "../common/ui/connection.js";
import { startClocks } from "../common/ui/countdown.js";
import { closeDialogs } from "../common/ui/dialog.js";
import { byId } from "../common/ui/dom.js";
import { isles } from "./game.js";
import { matchPage } from "./match/page.js";
import { announceTurns } from "./notifications.js";
import { lobbyPage } from "./pages/lobby.js";
import { endedPage, loginPage, waitingPage } from "./pages/title.js";
import { roomPage } from "./pages/waiting-room.js";
import { followAddress } from "./router.js";
import { state } from "./state.js";

/** @type {{make: () => Page, match: string | undefined, page: Page} | null} */
let shown = null;

function suitablePage() {
  if (login.connection === "ended") return endedPage;
  if (login.connection === "out") return loginPage;
  // The form stays up while it is being answered, so that a refusal finds what was typed.
  if (!login.hasSnapshot) return shown?.make === loginPage ? loginPage : waitingPage;
  if (!state.match) return lobbyPage;
  return state.board ? matchPage : roomPage;
}

function render() {
  const make = suitablePage();
  if (shown?.make !== make || shown.match !== state.match?.id) {
    shown?.page.close?.();
    closeDialogs();
    shown = { make, match: state.match?.id, page: make() };
    byId("page").replaceChildren(shown.page.element);
    scrollTo(0, 0);
  }
  shown.page.update();
  showConnection();
  announceTurns();
}

addEventListener("hashchange", followAddress);
navigator.serviceWorker?.addEventListener("message", (event) => {
  location.hash = event.data;
});
startLogin(isles);
subscribe(render);
render();
startClocks();
