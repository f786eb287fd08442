// What a game's title page shows before a login, and after one has ended.

import { MAX_NAME_CHARACTERS } from "../limits.js";
import { login } from "../state.js";
import { readItem } from "../storage.js";
import { h, onSubmit, patch } from "../ui/dom.js";
import { labelled, NO_TLS_WARNING, passwordInput } from "../ui/fields.js";
import { iconButton } from "../ui/icons.js";
import { sentence } from "../ui/text.js";
import { confirmLogOut } from "./dialogs.js";
import { leave, logIn, logInByPassword, logInWithSavedKey, playAs, switchPlayer } from "./login.js";
import { allKeys, usableKeys } from "./login-keys.js";

const ADJECTIVES = ["Amber", "Bold", "Dusty", "Gale", "Keen", "Misty", "Quiet", "Sly", "Stony", "Wry"];
const BIRDS = ["Crane", "Finch", "Heron", "Kite", "Lark", "Owl", "Raven", "Swift", "Tern", "Wren"];
/** The server's words for these speak of tokens, which a player never sees. @type {Record<string, string>} */
const REFUSALS = {
  name_taken: "That name is taken, or one that looks like it. If it is yours, log in.",
  bad_token: "This server knows no such login key.",
  revoked: "This device is no longer signed in. Use your password, or start anew.",
  unknown_guest:
    "This world does not know that guest's key. The key stays here, in case the world is put back.",
};

function guestName() {
  const below = (/** @type {number} */ limit) => Math.floor(Math.random() * limit);
  return `${ADJECTIVES[below(ADJECTIVES.length)]} ${BIRDS[below(BIRDS.length)]} ${100 + below(900)}`;
}

function knownPlayers() {
  const rows = usableKeys().map(({ token, name, status }) => {
    const label = name || "an earlier guest";
    return h(
      "div.known",
      { key: token.slice(0, 8) },
      h(
        "button",
        { class: status === "good" ? "primary" : null, onclick: () => logInWithSavedKey(token) },
        h("span", status === "good" ? "Continue as " : "Try again as ", h("bdi", label)),
      ),
      iconButton("close", `Log out ${label}`, () => confirmLogOut(token)),
    );
  });
  const isLeaving = allKeys().some(({ status }) => status === "leaving");
  return [
    rows,
    isLeaving && h("small.dim", { role: "status" }, "Logging out as soon as the server answers…"),
  ];
}

/** Only a page of the old origin can pass on the keys that were stored there. */
function oldAddressLink() {
  const href = location.href.replace(/^https:/, "http:");
  return location.protocol === "https:" && h("a", { href }, "I played here before it had https://");
}

export function loginForm() {
  let isReturning = login.error?.code === "revoked";
  let isGuest = false;
  /** What had the focus before the form was disabled. @type {Element | null} */
  let focused = null;
  const name = h("input", {
    required: true,
    maxlength: MAX_NAME_CHARACTERS,
    dir: "auto",
    autocomplete: "username",
    spellcheck: "false",
    value: isReturning ? readItem("name") : null,
  });
  const known = h("div.stack.tight");
  const exposure = h("small.dim", NO_TLS_WARNING);
  const password = passwordInput("current-password");
  const key = h("input", {
    id: "key",
    required: true,
    maxlength: 200,
    type: "password",
    autocomplete: "off",
  });

  /** @param {() => void} act */
  function enter(act, asGuest = false) {
    isGuest = asGuest;
    focused = document.activeElement;
    act();
  }
  const enterAsGuest = () => enter(() => playAs(guestName()), true);
  const enterByName = () =>
    enter(() =>
      isReturning ? logInByPassword(name.value.trim(), password.value) : playAs(name.value.trim()),
    );
  function switchForm() {
    isReturning = !isReturning;
    login.error = null;
    update();
    (isReturning && name.value ? password : name).focus();
  }

  const problem = h("p.problem", { role: "alert" });
  const passwordField = h("div", labelled("Password", password), exposure);
  const submit = h("button.primary", { type: "submit" });
  const guest = h("button", { onclick: enterAsGuest }, "Play as a guest");
  const switcher = h("button.quiet.link", { onclick: switchForm });
  const byKey = h(
    "details",
    h("summary", "I have a login key instead"),
    h(
      "form",
      { onsubmit: onSubmit(() => enter(() => logIn({ token: key.value.trim() }))) },
      h("label", { for: "key" }, "Login key, from your account on the other device"),
      h("div.inline", key, h("button", { type: "submit" }, "Use key")),
    ),
    oldAddressLink(),
  );
  const controls = h(
    "fieldset.stack.tight",
    known,
    h(
      "form.stack.tight",
      { onsubmit: onSubmit(enterByName) },
      labelled("Your name", name),
      passwordField,
      problem,
      submit,
    ),
    guest,
    byKey,
    switcher,
  );
  const cancel = h("button", { onclick: () => leave() }, "Cancel");

  function update() {
    const { error, connection } = login;
    if (isGuest && error?.code === "name_taken") return enterAsGuest();
    controls.disabled = connection !== "out";
    patch(known, knownPlayers());
    known.hidden = !known.firstChild;
    passwordField.hidden = byKey.hidden = !isReturning;
    exposure.hidden = login.canSendPassword;
    password.disabled = !(isReturning && login.canSendPassword);
    submit.disabled = isReturning && !login.canSendPassword;
    guest.hidden = isReturning;
    // Once there is a token the account exists, and it is too late to take that back.
    const canCancel = login.token === "" && (connection === "lost" || login.pause !== null);
    cancel.hidden = !canCancel;
    switcher.hidden = canCancel;
    patch(submit, isReturning ? "Log in" : "Play");
    patch(switcher, isReturning ? "Start anew" : "I have played before");
    patch(problem, error && (REFUSALS[error.code] ?? sentence(error.message)));
    if (!controls.disabled && focused instanceof HTMLElement) {
      focused.focus();
      focused = null;
    }
  }
  return { content: [controls, cancel], update };
}

export function reconnectForm() {
  const isReplaced = login.error?.code === "replaced";
  const reason = isReplaced ? "You are playing in another tab or on another device." : login.error?.message;
  return [
    h("p.pitch", { role: "alert" }, sentence(reason ?? "")),
    h(
      "button.primary",
      { onclick: () => logInWithSavedKey(login.token) },
      isReplaced ? "Play here instead" : "Connect again",
    ),
    h("button.quiet.link", { onclick: switchPlayer }, "Switch player"),
    !isReplaced && h("button.quiet.link", { onclick: () => confirmLogOut(login.token) }, "Log out"),
  ];
}
