// The panel at the flag of a holding: its garrison, its store, its improvements and its upkeep.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { isSame } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { abandonRow } from "./estate.js";
import { Garrison, postPicker } from "./garrison.js";
import { PAGES } from "./main-menu.js";
import { list, popup } from "./menu.js";
import { recall, recallRow } from "./orders.js";
import { bar, beside, tabs } from "./widgets.js";
import { bonusesOf, counted, credits, duration, number, rangeText, stackNames, titleOf } from "./wording.js";

/** @import { Defender, Holding, Management, Thing } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { MaybeRow, Row } from "./menu.js" */
/** @import { Panel } from "./panels.js" */

const UPKEEP_DAYS = [1, 3, 7];
/** @type {Record<string, {rows: (garrison: Garrison) => MaybeRow[], empty?: string}>} */
const TABS = {
  Post: { rows: postRows, empty: "You carry no units. Villages sell them, walls, mines and guns included." },
  Garrison: { rows: garrisonRows, empty: "Nobody defends it. Post a unit." },
  Manage: { rows: manageRows },
};

/** @param {Game} game @param {Holding} holding @param {Management} management @returns {Panel} */
export function holdingPanel(game, holding, management) {
  const garrison = new Garrison(game, holding, management);
  let tab = management.garrison.length && management.may_collect ? "Manage" : "Post";
  /** @param {string | 0 | undefined} chosen */
  function show(chosen) {
    tab = chosen || tab;
    return chosen;
  }
  const chosenUnit = () =>
    [...game.carried, ...garrison.management.garrison.map(({ thing }) => thing)].find(
      ({ id }) => String(id) === game.focusedRow,
    );
  /** @type {Panel} */
  const panel = {
    kind: "holding",
    title: capital(holding.name),
    aside: () => `Level ${holding.level}`,
    usesLand: true,
    page: () => tab,
    isOpen: () => garrison.isManaged,
    givesWayTo: (control) => control in PAGES || control === "travel" || control === "chat",
    onNotice: (notice) =>
      notice.type === "holding" && notice.flag === holding.flag && garrison.takeIn(notice),
    framed() {
      const { left, top, right, bottom } = garrison.bounds;
      return [
        [left, top],
        [right, top],
        [left, bottom],
        [right, bottom],
      ];
    },
    press(control) {
      const unit = control === "stow" && chosenUnit();
      if (unit) garrison.post(unit, null);
      if (control === "recall") recall(game);
      return show(beside(Object.keys(TABS), tab, control));
    },
    click(place) {
      const { garrison: defenders, tiles } = garrison.management;
      const [defender, unit] = [defenders.find(({ post }) => isSame(post, place)), chosenUnit()];
      if (defender) openDefender(garrison, defender);
      else if (!tiles.some((each) => isSame(each, place))) game.close(panel);
      else if (tab === "Post" && unit && !game.isTouch) garrison.post(unit, place);
    },
    mark(frame) {
      if (game.top !== panel) return;
      const unit = chosenUnit();
      for (const place of tab === "Post" ? garrison.freeTiles(unit) : [])
        frame.markTile("square", place, P.SKY, 0.22);
      const post = garrison.management.garrison.find(({ thing }) => thing === unit)?.post;
      if (!unit || !post) return;
      frame.markTile("brackets", post, P.GOLD, 1, 1.2);
      garrison.markRange(frame, unit, post);
    },
    render() {
      const { garrison: defenders, max_posted, max_reserve, worth, budget } = garrison.management;
      const posted = defenders.filter(({ post }) => post).length;
      return [
        h(
          "div.totals",
          h("span", `Posted ${posted}/${max_posted}`),
          h("span", `Reserve ${defenders.length - posted}/${max_reserve}`),
          bar(worth / Math.max(1, budget), P.SEA, `Worth ${number(worth)} of ${credits(budget)}`),
        ),
        tabs(Object.keys(TABS), tab, show),
        list(game, TABS[tab].rows(garrison), TABS[tab].empty),
      ];
    },
  };
  return panel;
}

/**
 * Short, since the panel must leave the land in sight.
 * @param {Garrison} garrison @param {Thing} unit @returns {Row}
 */
function unitRow({ game: { view }, management: { max_level } }, unit) {
  const turret = unit.turret ? view.content("turrets", unit.turret) : null;
  const ranked = bonusesOf(view, turret?.class ?? "");
  const best = ranked[0]?.[1] > 0 ? `, best against ${ranked[0][0]}` : "";
  const level = `Level ${unit.level}${unit.level > max_level ? `, but ${max_level} here` : ""}`;
  return {
    label: capital([view.content("bases", unit.base).name, turret?.name].filter(Boolean).join(", ")),
    about: turret ? `${level}. Range ${rangeText(turret.min_range, turret.max_range)}${best}.` : `${level}.`,
    subject: unit,
  };
}

/** @param {Garrison} garrison */
function postRows(garrison) {
  const { game, management } = garrison;
  const room = management.budget - management.worth;
  const rows = garrison.recruits.map(([unit, ...others]) => {
    const [worth, row] = [garrison.worthOf(unit), unitRow(garrison, unit)];
    const tooDear = () =>
      game.showError(
        `it is worth ${credits(worth)}, and the garrison has room for ${credits(Math.max(0, room))} more`,
      );
    return {
      ...row,
      label: others.length ? `${others.length + 1} x ${row.label}` : row.label,
      note: credits(worth),
      colour: worth > room ? P.STEEL : P.WHITE,
      act: worth > room ? tooDear : () => game.open(postPicker(garrison, unit, null)),
    };
  });
  return [
    ...rows,
    game.view.army.length > 0 && recallRow(game, "A unit in the field must come aboard to be posted."),
  ];
}

/** @param {Garrison} garrison */
function garrisonRows(garrison) {
  return garrison.management.garrison
    .toSorted(
      (one, other) => Number(!one.post) - Number(!other.post) || Number(one.thing.id - other.thing.id),
    )
    .map((defender) => ({
      ...unitRow(garrison, defender.thing),
      note: defender.is_fallen ? "fallen" : defender.post ? "" : "reserve",
      colour: defender.is_yours ? P.WHITE : P.PARTY,
      act: () => openDefender(garrison, defender),
    }));
}

/** @param {Garrison} garrison @param {Defender} defender */
function openDefender(garrison, { thing, post, is_yours }) {
  const { game, holding } = garrison;
  const about = "It comes out when a defender falls.";
  game.open(
    popup(game, titleOf(game.view, thing), [
      { label: post ? "Move…" : "Post…", act: () => game.open(postPicker(garrison, thing, post)) },
      post &&
        garrison.canReserve(thing) && {
          label: "Put it in the reserve",
          about,
          act: () => garrison.post(thing, null),
        },
      is_yours && {
        label: "Take it back",
        act: () => game.send((session) => session.relieve(holding.flag, thing)),
      },
    ]),
  );
}

/** @param {Garrison} garrison @returns {Row} */
function storeRow({
  game,
  holding,
  management: { store_units, store_full_s, credits_per_day, may_collect },
}) {
  const note =
    credits(holding.store_credits) + (store_units.length ? ` + ${counted(store_units.length, "unit")}` : "");
  if (!may_collect)
    return { label: "Store", note, about: "Only the owner's clan may collect it.", colour: P.STEEL };
  const units = stackNames(game.view, store_units);
  const filling = store_full_s - game.worldTime;
  const about =
    `${units.length ? `With it: ${units.join(", ")}. ` : ""}It yields ${credits(credits_per_day)} a day, ` +
    `and is full${filling > 0 ? ` in ${duration(filling)}` : ""}. A raider who wins takes it.`;
  return {
    label: "Collect",
    note,
    about,
    act: () => game.send((session) => session.collectStore(holding.flag)),
  };
}

/** @param {Garrison} garrison @returns {Row} */
function upkeepRow({ game, holding, management: { paid_until_s, wild_s, upkeep_per_day } }) {
  const paid = paid_until_s - game.worldTime;
  const choices = UPKEEP_DAYS.map((days) => ({
    label: counted(days, "day"),
    note: credits(days * upkeep_per_day),
    act: () => game.send((session) => session.payUpkeep(holding.flag, days)),
  }));
  return {
    label: "Pay upkeep…",
    note: `${credits(upkeep_per_day)} a day`,
    about: `${paid > 0 ? `Paid for ${duration(paid)}` : "Upkeep is overdue"}. Left alone, it goes wild in ${duration(wild_s - game.worldTime)}.`,
    colour: paid > 0 ? P.WHITE : P.ORANGE,
    act: () => game.open(popup(game, "Pay upkeep for", choices)),
  };
}

/** @param {Garrison} garrison */
function manageRows(garrison) {
  const { game, holding, management } = garrison;
  const improvements = management.improvements.map(({ key, name, text, tier, price }) => ({
    key,
    label: `${capital(name)} ${tier}${price === null ? "" : ` → ${tier + 1}`}`,
    about: text,
    note: price === null ? "best" : credits(price),
    colour: price !== null && price <= game.view.me.credits ? P.WHITE : P.STEEL,
    act: price === null ? null : () => game.send((session) => session.improve(holding.flag, key)),
  }));
  return [
    storeRow(garrison),
    upkeepRow(garrison),
    ...improvements,
    holding.stance === "own" && abandonRow(game, holding.name, holding.place),
  ];
}
