// Logging out. A key is revoked on the server before it is dropped here, however long that takes.

import { allKeys, dropKey, keepKey } from "../keyring.js";
import { changed } from "../state.js";
import { syncCookies } from "./cookies.js";
import { Link } from "./link.js";
import { Session } from "./session.js";

const RETRY_MS = 15_000;

/** @param {string} token */
function revoke(token) {
  const ignore = () => {};
  /** @param {string} code */
  async function ended(code) {
    if (["closed", "bad_token"].includes(code) && (await syncCookies())) dropKey(token);
    else setTimeout(() => revoke(token), RETRY_MS);
    changed();
  }
  const listener = { welcomed: ignore, catalogued: ignore, noticed: ignore, paused: ignore, ended };
  new Link(new Session({ sign_out: token }, listener), ignore);
}

/** @param {string} token */
export function discardKey(token) {
  keepKey(token, { status: "leaving" });
  revoke(token);
}

/** Finish what an earlier page began. */
export function resumeRevoking() {
  for (const { token, status } of allKeys()) if (status === "leaving") revoke(token);
}
