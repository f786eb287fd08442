import { byId, h } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";

/** The message of the day stays until it is closed, or replaced by "". @param {string} text */
export function showMotd(text) {
  const close = iconButton("close", "Close the message of the day", () => showMotd(""));
  byId("motd").replaceChildren(...(text ? [h("p", h("span", { dir: "auto" }, text), close)] : []));
}
