import { h, onSubmit, patch } from "../../common/ui/dom.js";
import { MAX_CHAT_CHARACTERS } from "../../sdk/isles/vocabulary.js";
import { sendCommand } from "../session.js";
import { state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { icon } from "../ui/icons.js";

/** @param {Line} line */
function chatLine({ name, text }) {
  const seat = state.match?.seats.findIndex((each) => each.name === name) ?? -1;
  return h("p", h("b", { style: { color: sideColour(seat < 0 ? null : seat) } }, name), " ", h("bdi", text));
}

/** @returns {Page} */
export function chatBox() {
  const log = h("div.log", { role: "log", "aria-label": "Chat", tabindex: 0 });
  const field = h("input", {
    "aria-label": "Message",
    // A pattern counts code points, as the server does. `maxlength` counts an emoji twice, and cuts a paste.
    pattern: `.{0,${MAX_CHAT_CHARACTERS}}`,
    title: `At most ${MAX_CHAT_CHARACTERS} characters`,
    autocomplete: "off",
  });
  async function say() {
    const text = field.value.trim();
    field.value = "";
    if (text && !(await sendCommand({ do: "say", text }))) field.value ||= text;
  }
  const send = h("button.round", { type: "submit", "aria-label": "Send" }, icon("send"));
  return {
    element: h("div.chat", log, h("form.inline", { onsubmit: onSubmit(say) }, field, send)),
    update() {
      field.disabled = send.disabled = state.match?.seat === null;
      field.placeholder = field.disabled ? "Take a seat to talk" : "Say something";
      // The log is laid out from the bottom, which keeps it scrolled to the last line.
      patch(
        log,
        state.chat.length ? h("div", state.chat.map(chatLine)) : h("p.empty", "Nobody has spoken yet."),
      );
    },
  };
}
