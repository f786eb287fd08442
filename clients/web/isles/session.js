// The page's session, and sending its requests.

import { IslesSession } from "../sdk/isles/index.js";

/** @type {IslesSession | null} */
export let session = null;

/** @param {import("../sdk/session.js").Login} login */
export function makeSession(login) {
  session = new IslesSession(login);
  return session;
}

/**
 * A refusal's reason comes as a notice.
 * @param {IslesRequest} request @returns {Promise<boolean>} whether it was done and saved
 */
export async function sendCommand(request) {
  return Boolean(await session?.request(request).catch(() => false));
}
