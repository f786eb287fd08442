// Logging out. A key is revoked on the server before it is dropped here, however long that takes.

import { Connection, Session } from "../../sdk/index.js";
import { changed, login } from "../state.js";
import { ROOT } from "../storage.js";
import { syncCookies } from "./cookies.js";
import { allKeys, dropKey, saveKey } from "./login-keys.js";

const RETRY_MS = 15_000;

/** @param {string} token */
function revoke(token) {
  const session = new Session(login.game.name, { signOut: token });
  session.on("end", async ({ code }) => {
    if (["closed", "bad_token"].includes(code) && (await syncCookies())) dropKey(token);
    else setTimeout(() => revoke(token), RETRY_MS);
    changed();
  });
  new Connection(ROOT, session);
}

/** @param {string} token */
export function discardKey(token) {
  saveKey(token, { status: "leaving" });
  revoke(token);
}

/** Finish what an earlier page began. */
export function resumeRevocations() {
  for (const { token, status } of allKeys()) if (status === "leaving") revoke(token);
}
