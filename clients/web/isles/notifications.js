// Tells a player who is looking elsewhere that a turn has begun.

import { changed, login } from "../common/state.js";
import { readItem, writeItem } from "../common/storage.js";
import { h } from "../common/ui/dom.js";
import { labelledSwitch } from "../common/ui/fields.js";
import { toast } from "../common/ui/toast.js";
import { addressOf } from "./router.js";
import { isMyMove, state } from "./state.js";

const GAME = "Isles of Drought";

/** The last turn seen of each match. @type {Map<string, number>} */
const seen = new Map();

function wantsNotifications() {
  return readItem("notify") === "yes" && window.Notification?.permission === "granted";
}

/** @param {boolean} isWanted */
async function setNotifications(isWanted) {
  try {
    if (isWanted) {
      if ((await Notification.requestPermission()) !== "granted") throw new Error("not permitted");
      await navigator.serviceWorker.register("notifier.js");
    }
    writeItem("notify", isWanted ? "yes" : null);
  } catch {
    toast("This browser does not allow notifications here. The tab's title still shows a new turn.");
  }
  changed();
}

/** My matches. What the open one says of itself is fresher than its card. */
function myMatches() {
  const { match, lobby } = state;
  const others = (lobby?.mine ?? []).filter((card) => card.id !== match?.id);
  return match ? [{ ...match, is_your_turn: isMyMove() }, ...others] : others;
}

/** @param {{id: string, title: string, turn: number}} match */
async function notify({ id, title, turn }) {
  const registration = await navigator.serviceWorker.getRegistration();
  const options = { body: title, tag: id, renotify: true, icon: "icon.svg", data: addressOf(id) };
  await registration?.showNotification(`Turn ${turn} has begun`, options);
}

export function announceTurns() {
  const matches = login.hasSnapshot && login.connection !== "ended" ? myMatches() : [];
  const due = matches.filter((match) => match.is_your_turn);
  const here = matches.find((match) => match.id === state.match?.id);
  const turn = here?.state === "playing" && `Turn ${here.turn}`;
  const alert = due.length > 0 && (due.length > 1 ? `(${due.length}) Your move` : "● Your move");
  document.title = [alert, turn, here?.title, GAME].filter(Boolean).join(" · ");
  for (const match of matches) {
    const now = match.state === "waiting" ? -1 : match.turn;
    const before = seen.get(match.id) ?? now;
    seen.set(match.id, Math.max(now, before));
    if (now > before && match.is_your_turn && !document.hasFocus() && wantsNotifications()) notify(match);
  }
}

export function notificationSwitch() {
  /** @param {{currentTarget: HTMLInputElement}} event */
  async function onchange({ currentTarget: box }) {
    await setNotifications(box.checked);
    box.checked = wantsNotifications();
  }
  const box = h("input", { type: "checkbox", checked: wantsNotifications(), onchange });
  return labelledSwitch("Notify me of new turns", "While this page is open", box);
}
