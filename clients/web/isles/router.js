// Keeps the page's address and the open match in step.

import { login } from "../common/state.js";
import { toast } from "../common/ui/toast.js";
import { sendCommand } from "./session.js";
import { state } from "./state.js";

let pendingNavigations = 0;

/** @param {string | null} match */
export function addressOf(match) {
  return match ? `#/m/${match}` : "#/";
}

export function matchInAddress() {
  return /^#\/m\/([a-z2-7]{16})$/.exec(location.hash)?.[1] ?? null;
}

/** Ask for something that takes the player elsewhere. @param {IslesRequest} request */
export async function navigate(request) {
  pendingNavigations += 1;
  const isDone = await sendCommand(request);
  pendingNavigations -= 1;
  if (isDone && request.do === "host") history.pushState(null, "");
  syncAddress();
  return isDone;
}

export function followAddress() {
  if (!login.hasSnapshot) return;
  const match = matchInAddress();
  if (!match && location.hash.startsWith("#/m/")) toast("That link to a match is not whole.");
  if (pendingNavigations || match !== (state.match?.id ?? null)) navigate({ do: "open", match });
  else syncAddress();
}

export function syncAddress() {
  if (!pendingNavigations && login.hasSnapshot)
    history.replaceState(null, "", addressOf(state.match?.id ?? null));
}
