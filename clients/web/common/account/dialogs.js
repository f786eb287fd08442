// The account's dialog, and the forms that it leads to.

import { login } from "../state.js";
import { copyField } from "../ui/copy-field.js";
import { closeDialogs, confirmFirst, openDialog } from "../ui/dialog.js";
import { h, onSubmit, patch } from "../ui/dom.js";
import { labelled, NO_TLS_WARNING, passwordInput } from "../ui/fields.js";
import { sentence } from "../ui/text.js";
import { toast } from "../ui/toast.js";
import { logOut, setPassword, signOutOthers, switchPlayer } from "./login.js";
import { keyOf } from "./login-keys.js";

/**
 * A form that stays, with all that was typed, until it has worked.
 * @param {{title: string, verb: string, success: string}} words
 * @param {() => Promise<Failure | null>} act @param {Child[]} content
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
      { onsubmit: onSubmit(send) },
      // It tells a password manager whose password this is.
      h("input", { hidden: true, autocomplete: "username", value: login.name }),
      content,
      problem,
      h("div.actions", h("button", { onclick: () => dialog.close() }, "Cancel"), submit),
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
    oldField.hidden = old.disabled = login.isGuest;
  };
  async function save() {
    if (fresh.value !== again.value) return { code: "differ", message: "the two new passwords differ" };
    const failure = await setPassword(fresh.value, old.value || null);
    askForOld();
    if (failure) (failure.code === "wrong_password" ? old : fresh).focus();
    return failure;
  }
  const words = {
    title: login.isGuest ? "Add a password" : "Change password",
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
    h("p", "They will need your password to come back, and old login keys will stop working."),
    labelled("Your password", password),
  );
}

/** @param {string} token */
export function confirmLogOut(token) {
  const key = keyOf(token);
  const isHere = token === login.token && login.connection === "online";
  const belongings = isHere ? login.game.belongings() : "";
  const loss = belongings && ` and ${belongings}`;
  const warning =
    key?.isGuest === false
      ? "You will need your name and password to come back."
      : `This account has no password. You will lose the name ${key?.name ?? login.name}${loss} for good, ` +
        "and all that it has in this world's games. Copies of its login key stop working too.";
  const advice =
    isHere && login.isGuest && login.canSendPassword ? " To lose nothing, add a password first." : "";
  confirmFirst("Log out?", warning + advice, "Log out", () => logOut(token));
}

/** For a guest who has something to lose. */
export function passwordReminder() {
  return (
    login.isGuest &&
    Boolean(login.game.belongings()) &&
    h(
      "section.reminder",
      { key: "reminder", "aria-label": "Keep your account" },
      h("p", "You are a guest. If this browser's data is cleared, you lose your account."),
      login.canSendPassword
        ? h("button", { onclick: openPasswordForm }, "Set a password")
        : h("button", { onclick: openAccount }, "Save your login key"),
    )
  );
}

function guestChoices() {
  return [
    h("p.dim", "You are a guest: only this browser has the key to your account."),
    login.canSendPassword
      ? h("button.primary", { onclick: openPasswordForm }, "Add a password")
      : h("p.dim", NO_TLS_WARNING),
    h("p.dim", "This key works on another device's title page too. Keep it secret."),
    copyField("Login key", login.token, "password"),
  ];
}

function passwordHolderChoices() {
  if (!login.canSendPassword)
    return [h("p.dim", NO_TLS_WARNING), copyField("Login key", login.token, "password")];
  return [
    h("p.dim", "Log in there with your name and password."),
    h("button", { onclick: openPasswordForm }, "Change password"),
    h("button", { onclick: openSignOutForm }, "Sign out other devices"),
  ];
}

export function accountChoices() {
  return [
    login.game.accountOptions(),
    h("h3", "Play on another device"),
    login.isGuest ? guestChoices() : passwordHolderChoices(),
    h(
      "div.actions",
      h("button", { onclick: switchPlayer }, "Switch player"),
      h("button.danger", { onclick: () => confirmLogOut(login.token) }, "Log out"),
    ),
  ];
}

export function openAccount() {
  openDialog(login.name, "narrow", accountChoices());
}
