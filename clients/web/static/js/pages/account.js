import { setNotifications, wantsNotifications } from "../attention.js";
import { logOut } from "../server.js";
import { state } from "../state.js";
import { confirmFirst, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { copyField } from "../ui/parts.js";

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

export function openAccount() {
  const warning = "Without a copy of your login key you cannot return to this name or its matches.";
  openDialog(
    state.name,
    "narrow",
    notificationSwitch(),
    h("h3", {}, "Play on another device"),
    h("p.dim", {}, "Paste this key on its title page. Keep it secret: it is your password."),
    copyField("Login key", state.token, "password"),
    h(
      "div.actions",
      {},
      h("button.danger", { onclick: () => confirmFirst("Log out?", warning, "Log out", logOut) }, "Log out"),
    ),
  );
}
