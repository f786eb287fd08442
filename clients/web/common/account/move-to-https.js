// All that http:// serves of a world with TLS. It takes this origin's login keys along to https://.

import { adoptOldToken, cookieOf, dropKey, usableKeys } from "./login-keys.js";

const YEAR_S = 365 * 86_400;

adoptOldToken();
for (const key of usableKeys()) {
  // Nothing here asks for that path, so the cookie does not cross the network in the clear.
  const path = new URL("keys", location.href).pathname;
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https://
  document.cookie = `tessera-key-${cookieOf(key)}; Path=${path}; Max-Age=${YEAR_S}; SameSite=Strict`;
  // A guest's stays here too, in case https:// cannot be reached.
  if (!key.isGuest) dropKey(key.token);
}
// Behind a proxy that ends TLS this page may be at https:// already, and would load itself for ever.
if (location.protocol === "http:") location.replace(location.href.replace(/^http:/, "https:"));
