// The pages around a login: before it, while it is made, and after it has ended.

import { logIn, logOut, matchInAddress } from "../server.js";
import { state } from "../state.js";
import { h, patch, submitting } from "../ui/dom.js";
import { sentence } from "../ui/words.js";
import { backdrop } from "./backdrop.js";

const NAME_RULE =
  "Up to 24 letters and digits, with single spaces, dots, dashes or underscores between them.";
const MANNERS = ["Amber", "Bold", "Dusty", "Gale", "Keen", "Misty", "Quiet", "Sly", "Stony", "Wry"];
const BIRDS = ["Crane", "Finch", "Heron", "Kite", "Lark", "Owl", "Raven", "Swift", "Tern", "Wren"];
/** @type {Record<string, string>} */
const REFUSALS = {
  name_taken: "That name is taken. If it is yours, use your login key.",
  bad_name: NAME_RULE,
  bad_token: "This server knows no such login key.",
};

function guestName() {
  const below = (/** @type {number} */ limit) => Math.floor(Math.random() * limit);
  return `${MANNERS[below(MANNERS.length)]} ${BIRDS[below(BIRDS.length)]} ${100 + below(900)}`;
}

/** @param {Child[]} content */
function titlePage(...content) {
  const view = backdrop();
  const title = h("h1.logo", {}, "Isles ", h("small", {}, "of"), " Drought");
  const element = h("main.title.sky", {}, view.canvas, h("div.card", {}, title, content));
  return { element, update() {}, close: () => view.close() };
}

/** @returns {Page} */
export function loginPage() {
  const name = h("input", {
    id: "name",
    required: true,
    maxlength: 24,
    pattern: "\\s*[A-Za-z0-9]+([ ._\\-][A-Za-z0-9]+)*\\s*",
    title: NAME_RULE,
    autocomplete: "nickname",
  });
  const key = h("input", {
    id: "key",
    required: true,
    maxlength: 200,
    type: "password",
    autocomplete: "off",
  });
  const problem = h("p.problem", { role: "alert" });
  let isGuest = false;
  /** @param {import("../net/session.js").Credentials} credentials */
  function enter(credentials, asGuest = false) {
    isGuest = asGuest;
    logIn(credentials);
  }
  const enterAsGuest = () => enter({ name: guestName() }, true);
  const controls = h(
    "fieldset.stack",
    {},
    h(
      "form",
      { onsubmit: submitting(() => enter({ name: name.value.trim() })) },
      h("label", { for: "name" }, "Your name"),
      h("div.inline", {}, name, h("button.primary", { type: "submit" }, "Play")),
    ),
    problem,
    h("button", { onclick: enterAsGuest }, "Play as a guest"),
    h(
      "details",
      {},
      h("summary", {}, "I have played on another device"),
      h(
        "form",
        { onsubmit: submitting(() => enter({ token: key.value.trim() })) },
        h("label", { for: "key" }, "Login key, from your account there"),
        h("div.inline", {}, key, h("button", { type: "submit" }, "Log in")),
      ),
    ),
  );
  const pitch = matchInAddress()
    ? "You are invited to a match. Choose a name to go there."
    : "A slow war for the last mana of the sky. Every harvest sinks the ground you stand on.";
  return {
    ...titlePage(h("p.pitch", {}, pitch), controls),
    update() {
      const { error, connection } = state;
      if (isGuest && error?.code === "name_taken") return enterAsGuest();
      controls.disabled = connection !== "out";
      patch(problem, error && (REFUSALS[error.code] ?? sentence(error.message)));
    },
  };
}

/** @returns {Page} */
export function waitingPage() {
  return {
    element: h("main.waiting.sky", {}, h("span.spinner", { role: "img", "aria-label": "Loading" })),
    update() {},
  };
}

/** @returns {Page} */
export function endedPage() {
  const isReplaced = state.error?.code === "replaced";
  const reason = isReplaced ? "You are playing in another tab or on another device." : state.error?.message;
  return titlePage(
    h("p.pitch", { role: "alert" }, sentence(reason ?? "")),
    state.error?.code === "bad_token"
      ? h("button.primary", { onclick: logOut }, "Start anew")
      : h(
          "button.primary",
          { onclick: () => logIn({ token: state.token }) },
          isReplaced ? "Play here instead" : "Connect again",
        ),
  );
}
