// What Isles gives the shared login code.

import { login } from "../common/state.js";
import { writeItem } from "../common/storage.js";
import { count, sentence } from "../common/ui/text.js";
import { clearToast, toast } from "../common/ui/toast.js";
import { notificationSwitch } from "./notifications.js";
import { followAddress, syncAddress } from "./router.js";
import { makeSession, session } from "./session.js";
import { isPlaying, noteArrival, state } from "./state.js";
import { showMotd } from "./ui/motd.js";

// A countdown or a line from the operators comes unasked, perhaps while the player looks elsewhere.
const INFO_MS = 30_000;

const SUGGESTION_TURN = 3;

let wasSuggested = false;

/** Once, for a guest who came by a match's link and may never see the lobby's reminder. */
function suggestPassword() {
  if (wasSuggested || !login.isGuest || !login.canSendPassword || !isPlaying()) return;
  wasSuggested = (state.match?.turn ?? 0) >= SUGGESTION_TURN;
  if (wasSuggested) toast("Only this browser has the key to your matches. Set a password in the lobby.");
}

/** @type {Game} */
export const isles = {
  name: "isles",
  makeSession(credentials) {
    const made = makeSession(credentials);
    made.on("notice", ({ notice, isSnapshot }) => {
      noteArrival(notice, isSnapshot);
      if (notice.type === "refusal") toast(sentence(notice.reason));
      if (notice.type === "hall" && notice.message) toast(sentence(notice.message));
      if (notice.type === "info") toast(notice.text, INFO_MS);
    });
    made.on("welcome", ({ isFirst }) => isFirst && made.motd && showMotd(made.motd));
    made.on("countdown", ({ message }) => toast(message, INFO_MS));
    made.on("end", ({ code }) => {
      showMotd("");
      // The last reminder would still be showing.
      if (code === "door_closed") clearToast();
    });
    return made;
  },
  onUpdate(isSnapshot, isFirst) {
    Object.assign(state, session?.view);
    suggestPassword();
    if (isFirst && location.hash !== "") followAddress();
    else if (isSnapshot) syncAddress();
  },
  onLeave() {
    showMotd("");
    Object.assign(state, { lobby: null, match: null, board: null, plan: null, chat: [] });
  },
  onPlayerChange: () => writeItem("lands", null),
  belongings: () => (state.lobby?.mine.length ? count(state.lobby.mine.length, "match", "matches") : ""),
  accountOptions: notificationSwitch,
};
