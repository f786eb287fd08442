import { openAccount } from "../../common/account/dialogs.js";
import { login } from "../../common/state.js";
import { h } from "../../common/ui/dom.js";
import { state } from "../state.js";
import { icon } from "../ui/icons.js";
import { openRules } from "./rules.js";

export function lobbyLink() {
  const due = state.lobby?.mine.filter((card) => card.is_your_turn && card.id !== state.match?.id).length;
  const title = due ? `Lobby: your move in ${due} more` : "Lobby";
  return h(
    "a.button.round",
    { href: "#/", "aria-label": title, title },
    icon("back"),
    due ? h("span.badge", due) : null,
  );
}

export function masthead() {
  return h(
    "header.masthead",
    state.match
      ? lobbyLink()
      : h(
          "a",
          { href: "./", title: "All games" },
          h("img", { src: "icon.svg", alt: "All games", width: 36, height: 36 }),
        ),
    h("span.logo", "Isles ", h("small", "of"), " Drought"),
    h("button.quiet", { onclick: openRules, "aria-label": "Rules" }, icon("book"), h("span", "Rules")),
    h(
      "button.quiet",
      { onclick: openAccount, "aria-label": `Account of ${login.name}` },
      icon("person"),
      h("span", login.name),
    ),
  );
}
