import { login } from "../state.js";
import { byId, h, patch } from "./dom.js";

/** Say why play stands still, while it does. */
export function showConnection() {
  const status = login.connection === "lost" ? "No connection. Trying again…" : login.pause;
  patch(byId("connection"), status && h("p", h("span.spinner"), status));
}
