// Shows the page that suits the state.

import { callAttention } from "./attention.js";
import { gamePage } from "./game/page.js";
import { lobbyPage } from "./pages/lobby.js";
import { endedPage, loginPage, waitingPage } from "./pages/login.js";
import { roomPage } from "./pages/room.js";
import { followAddress, start } from "./server.js";
import { state, watch } from "./state.js";
import { startClocks } from "./ui/clock.js";
import { closeDialogs } from "./ui/dialog.js";
import { byId, h, patch } from "./ui/dom.js";

/** @type {{make: () => Page, match: string | undefined, page: Page} | null} */
let shown = null;

function suitablePage() {
  if (state.connection === "ended") return endedPage;
  if (state.connection === "out") return loginPage;
  // The form stays up while it is being answered, so that a refusal finds what was typed.
  if (!state.hasArrived) return shown?.make === loginPage ? loginPage : waitingPage;
  if (!state.match) return lobbyPage;
  return state.board ? gamePage : roomPage;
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
  const trouble = state.connection === "lost" ? "No connection. Trying again…" : state.pause;
  patch(byId("connection"), trouble && h("p", {}, h("span.spinner"), trouble));
  callAttention();
}

addEventListener("hashchange", followAddress);
navigator.serviceWorker?.addEventListener("message", (event) => {
  location.hash = event.data;
});
start();
watch(render);
render();
startClocks();
