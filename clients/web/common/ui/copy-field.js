import { h } from "./dom.js";
import { COMMON_ICONS, lineIcon } from "./icons.js";
import { toast } from "./toast.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const ONLY_HERE =
  "This address works only on this computer. For friends elsewhere, start the server with --host 0.0.0.0 and open it by its network address.";

/** For beside a link to this page. */
export function loopbackWarning() {
  return LOOPBACK.test(location.hostname) && h("p.dim", ONLY_HERE);
}

/** @param {string} label @param {string} text @param {"text" | "password"} type */
export function copyField(label, text, type = "text") {
  const field = h("input", { readonly: true, value: text, type, "aria-label": label, autocomplete: "off" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied.");
    } catch {
      // Browsers offer the clipboard only to secure pages.
      field.type = "text";
      field.select();
      toast(document.execCommand("copy") ? "Copied." : "Copy the selected text.");
    }
  }
  const button = h(
    "button",
    { onclick: copy, "aria-label": `Copy ${label.toLowerCase()}` },
    lineIcon(COMMON_ICONS.copy),
    "Copy",
  );
  return h("div.inline", field, button);
}
