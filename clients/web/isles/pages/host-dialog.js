import { login } from "../../common/state.js";
import { openDialog } from "../../common/ui/dialog.js";
import { h, onSubmit } from "../../common/ui/dom.js";
import { labelled } from "../../common/ui/fields.js";
import { navigate } from "../router.js";
import { racePicker } from "./races.js";
import { settingsForm } from "./settings.js";

export function openHosting() {
  const title = h("input", {
    required: true,
    pattern: "(?=.*\\S).{1,40}",
    title: "1 to 40 characters",
    value: `${login.name}'s war`,
  });
  const picker = racePicker();
  const { settings, basic, more } = settingsForm();
  const create = h("button.primary", { type: "submit" }, "Create match");
  const details = h("details", h("summary", "More settings"), h("div.fields", more));
  // A browser cannot point at a mistake that is folded away.
  details.addEventListener("invalid", () => details.setAttribute("open", ""), true);
  async function host() {
    create.disabled = true;
    await navigate({ do: "host", title: title.value.trim(), race: picker.chosen(), settings });
    create.disabled = false;
  }
  const form = h(
    "form.stack",
    { onsubmit: onSubmit(host) },
    h("div.fields", labelled("Title", title), basic),
    details,
    h("h3", "Your race"),
    picker.element,
    h("div.actions.pinned", create),
  );
  openDialog("Host a match", "wide", form);
}
