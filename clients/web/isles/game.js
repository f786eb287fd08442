// What Isles gives the shared login code.

import { login } from "../common/state.js";
import { writeItem } from "../common/storage.js";
import { sentence } from "../common/ui/text.js";
import { toast } from "../common/ui/toast.js";
import { notificationSwitch } from "./notifications.js";
import { followAddress, forgetNavigations, syncAddress } from "./router.js";
import { applyNotice, isPlaying, leaveMatch, state } from "./state.js";

// A line from the operators comes unasked, perhaps while the player looks elsewhere.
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
  onConnect: forgetNavigations,
  /** @param {Catalog} catalog */
  onCatalog(catalog) {
    state.catalog = catalog;
  },
  /** @param {Notice[]} notices */
  onNotices(notices, isSnapshot, isFirst) {
    for (const notice of notices) {
      applyNotice(notice, isSnapshot);
      if (notice.type === "refusal") toast(sentence(notice.reason));
      if (notice.type === "hall" && notice.message) toast(sentence(notice.message));
      if (notice.type === "info") toast(notice.text, INFO_MS);
    }
    suggestPassword();
    if (isFirst && location.hash !== "") followAddress();
    else if (isSnapshot) syncAddress();
  },
  onLeave() {
    leaveMatch();
    state.lobby = null;
  },
  onPlayerChange: () => writeItem("lands", null),
  matchCount: () => state.lobby?.mine.length,
  accountOptions: notificationSwitch,
};
