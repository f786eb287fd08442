import { openDialog } from "../../common/ui/dialog.js";
import { h } from "../../common/ui/dom.js";
import { sentence } from "../../common/ui/text.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { icon } from "../ui/icons.js";
import { seatName, withNames } from "../ui/text.js";

/** @param {Match} match @param {Standing} standing */
function standingRow(match, { seat, castles, levels, health }) {
  const player = h(
    "span.inline",
    { style: { "--side": sideColour(seat) } },
    emblem(match.seats[seat].race),
    seatName(seat),
  );
  const cells = [castles, levels, health].map((value) => h("td", value));
  return h("tr", h("th", { scope: "row" }, player), cells);
}

/** @param {Match} match @param {Ending} ending */
export function openEnding(match, { winner, reason, standings }) {
  const hasWon = winner !== null && winner === match.seat;
  const isDraw = winner === null && (match.seat === null || !match.seats[match.seat].is_out);
  const verdict = isDraw ? "A draw" : hasWon ? "Victory" : match.seat === null ? "The war is over" : "Defeat";
  const crest =
    winner !== null &&
    h(
      "div.crest",
      { style: { "--side": sideColour(winner) } },
      icon("crown"),
      emblem(match.seats[winner].race),
      h("b", `${seatName(winner)} rules the isles`),
    );
  const head = ["Player", "Castles", "Levels", "Army"].map((name) => h("th", { scope: "col" }, name));
  const rows = standings.map((each) => standingRow(match, each));
  const dialog = openDialog(
    verdict,
    `narrow ending ${hasWon ? "won" : ""}`,
    crest,
    h("p.dim", sentence(withNames(reason))),
    h("table", h("thead", h("tr", head)), h("tbody", rows)),
    h(
      "div.actions",
      h("button", { onclick: () => dialog.close() }, "See the map"),
      h("a.button.primary", { href: "#/", autofocus: true }, "Back to the lobby"),
    ),
  );
}
