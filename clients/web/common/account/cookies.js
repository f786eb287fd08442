// Keeps a copy of the guests' keys in cookies that the server sets, and fetches those that storage has lost.

import { MAX_COOKIES } from "../limits.js";
import { changed, login } from "../state.js";
import { allKeys, cookieOf, keyOf, saveKey, usableKeys } from "./login-keys.js";

/** @import { Key } from "./login-keys.js" */

const TIMEOUT_MS = 10_000;

/** @param {"GET" | "PUT" | "DELETE"} method @param {Key} [key] */
async function call(method, key) {
  const page = { "Tessera-Page": `${location.protocol}//${location.hostname}` };
  const headers = key ? { ...page, "Tessera-Key": cookieOf(key) } : page;
  const response = await fetch("keys/", { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`keys/ answered ${response.status}`);
  return response.text();
}

async function synchronise() {
  const { keys: cookies, is_private } = JSON.parse(await call("GET"));
  for (const [token, name] of Object.entries(cookies)) if (!keyOf(token)) saveKey(token, { name });
  login.canSendPassword = isSecureContext || is_private;
  changed();
  const guests = usableKeys().filter(({ isGuest }) => isGuest);
  const wanted = guests.slice(0, MAX_COOKIES).map(({ token }) => token);
  for (const key of allKeys()) {
    if (wanted.includes(key.token)) await call("PUT", key);
    else if (key.token in cookies) await call("DELETE", key);
  }
  return true;
}

let latest = Promise.resolve(false);

/** One at a time, so that an older request never lands last. @returns {Promise<boolean>} whether it worked */
export function syncCookies() {
  latest = latest.then(synchronise).catch(() => false);
  return latest;
}
