// The account's dialog, and the forms that it leads to.

import { setNotifications, wantsNotifications } from "../attention.js";
import { logOut, setPassword, signOutOthers } from "../server.js";
import { state } from "../state.js";
import { closeDialogs, confirmFirst, openDialog } from "../ui/dialog.js";
import { h, patch, submitting } from "../ui/dom.js";
import { copyField } from "../ui/parts.js";
import { exposureWarning, labelled, passwordInput } from "../ui/passwords.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/words.js";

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
      exposureWarning(),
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

export function confirmLogOut() {
  const warning = state.isGuest
    ? "Without a password or a copy of your login key you cannot return to this name or its matches."
    : "You will need your name and password to come back.";
  confirmFirst("Log out?", warning, "Log out", logOut);
}

function guestChoices() {
  return [
    h("p.dim", {}, "You are a guest: only this browser has the key to your name and matches."),
    h("button.primary", { onclick: openPasswordForm }, "Add a password"),
    h("p.dim", {}, "Or paste this key on the other device's title page. Keep it secret."),
    copyField("Login key", state.token, "password"),
  ];
}

function memberChoices() {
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
    h("div.actions", {}, h("button.danger", { onclick: confirmLogOut }, "Log out")),
  );
}
