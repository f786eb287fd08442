// The account's dialog, and the forms that it leads to.

import { setNotifications, wantsNotifications } from "../attention.js";
import { keyOf } from "../keyring.js";
import { logOut, setPassword, signOutOthers, switchPlayer } from "../server.js";
import { state } from "../state.js";
import { closeDialogs, confirmFirst, openDialog } from "../ui/dialog.js";
import { h, patch, submitting } from "../ui/dom.js";
import { copyField } from "../ui/parts.js";
import { EXPOSED, labelled, passwordInput } from "../ui/passwords.js";
import { toast } from "../ui/toast.js";
import { count, sentence } from "../ui/words.js";

export function notificationSwitch() {
  /** @param {{currentTarget: HTMLInputElement}} event */
  async function onchange({ currentTarget: box }) {
    await setNotifications(box.checked);
    box.checked = wantsNotifications();
  }
  const box = h("input", { type: "checkbox", checked: wantsNotifications(), onchange });
  return h(
    "label.switch",
    {},
    box,
    h("span", {}, "Notify me of new turns", h("small", {}, "While this page is open")),
  );
}

/**
 * A form that stays, with all that was typed, until it has worked.
 * @param {{title: string, verb: string, success: string}} words
 * @param {() => Promise<import("../net/session.js").Failure | null>} act @param {Child[]} content
 */
function openForm({ title, verb, success }, act, ...content) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h("button.primary", { type: "submit" }, verb);
  async function send() {
    submit.disabled = true;
    patch(problem);
    const failure = await act();
    submit.disabled = false;
    if (!failure) {
      dialog.close();
      toast(success);
    } else if (dialog.open) {
      patch(problem, sentence(failure.message));
    } else {
      toast(sentence(failure.message));
    }
  }
  closeDialogs();
  const dialog = openDialog(
    title,
    "narrow",
    h(
      "form.stack",
      { onsubmit: submitting(send) },
      // It tells a password manager whose password this is.
      h("input", { hidden: true, autocomplete: "username", value: state.name }),
      content,
      problem,
      h("div.actions", {}, h("button", { onclick: () => dialog.close() }, "Cancel"), submit),
    ),
  );
  [...dialog.querySelectorAll("label")].find((label) => !label.hidden)?.control?.focus();
}

function openPasswordForm() {
  const old = passwordInput("current-password");
  const fresh = passwordInput("new-password");
  const again = passwordInput("new-password");
  const oldField = labelled("Current password", old);
  const askForOld = () => {
    oldField.hidden = old.disabled = state.isGuest;
  };
  async function save() {
    if (fresh.value !== again.value) return { code: "differ", message: "the two new passwords differ" };
    const failure = await setPassword(fresh.value, old.value || null);
    askForOld();
    if (failure) (failure.code === "wrong_password" ? old : fresh).focus();
    return failure;
  }
  const words = {
    title: state.isGuest ? "Add a password" : "Change password",
    verb: "Save password",
    success: "The password is saved. You can now log in on any device.",
  };
  askForOld();
  openForm(words, save, oldField, labelled("New password", fresh), labelled("New password again", again));
}

function openSignOutForm() {
  const password = passwordInput("current-password");
  openForm(
    { title: "Sign out other devices", verb: "Sign them out", success: "Every other device is signed out." },
    () => signOutOthers(password.value),
    h("p", {}, "They will need your password to come back, and old login keys will stop working."),
    labelled("Your password", password),
  );
}

/** @param {string} token */
export function confirmLogOut(token) {
  const key = keyOf(token);
  const isHere = token === state.token && state.connection === "online";
  const matches = isHere ? state.lobby?.mine.length : undefined;
  const loss =
    matches === undefined ? " and its matches" : matches ? ` and ${count(matches, "match", "matches")}` : "";
  const warning =
    key?.isGuest === false
      ? "You will need your name and password to come back."
      : `This account has no password. You will lose the name ${key?.name ?? state.name}${loss} for good, ` +
        "and its mech in GREED if it has one. Copies of its login key stop working too.";
  const advice =
    isHere && state.isGuest && state.canSendPassword ? " To lose nothing, add a password first." : "";
  confirmFirst("Log out?", warning + advice, "Log out", () => logOut(token));
}

/** For the lobby of a guest who has matches to lose. */
export function passwordReminder() {
  return (
    state.isGuest &&
    Boolean(state.lobby?.mine.length) &&
    h(
      "section.reminder",
      { key: "reminder", "aria-label": "Keep your account" },
      h("p", {}, "You are a guest. If this browser's data is cleared, you lose your name and matches."),
      state.canSendPassword
        ? h("button", { onclick: openPasswordForm }, "Set a password")
        : h("button", { onclick: openAccount }, "Save your login key"),
    )
  );
}

function guestChoices() {
  return [
    h("p.dim", {}, "You are a guest: only this browser has the key to your name and matches."),
    state.canSendPassword
      ? h("button.primary", { onclick: openPasswordForm }, "Add a password")
      : h("p.dim", {}, EXPOSED),
    h("p.dim", {}, "This key works on another device's title page too. Keep it secret."),
    copyField("Login key", state.token, "password"),
  ];
}

function memberChoices() {
  if (!state.canSendPassword)
    return [h("p.dim", {}, EXPOSED), copyField("Login key", state.token, "password")];
  return [
    h("p.dim", {}, "Log in there with your name and password."),
    h("button", { onclick: openPasswordForm }, "Change password"),
    h("button", { onclick: openSignOutForm }, "Sign out other devices"),
  ];
}

export function openAccount() {
  openDialog(
    state.name,
    "narrow",
    notificationSwitch(),
    h("h3", {}, "Play on another device"),
    state.isGuest ? guestChoices() : memberChoices(),
    h(
      "div.actions",
      {},
      h("button", { onclick: switchPlayer }, "Switch player"),
      h("button.danger", { onclick: () => confirmLogOut(state.token) }, "Log out"),
    ),
  );
}
