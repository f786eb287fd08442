// A badge for each race, on a grid of 48. Inner outlines are holes.

import { h, svg } from "../../common/ui/dom.js";
import { raceOf } from "../state.js";

/** @type {Record<string, string>} */
const RACES = {
  human:
    "M24 9c7 0 12 4 12 10v18l-12 7-12-7V19c0-6 5-10 12-10zM15 22v4h7v11h4V26h7v-4zM22 8c0-6 8-8 15-3-5 0-8 1-10 3z",
  manhawk:
    "M6 14l10 1-7-8c10 1 14 3 20 4 8 1 14 7 14 16l-3 5c-1-5-6-6-11-5l3 4c-3 3-3 7-2 12l-6-5-3 6-4-8-7 4 2-10-7 1 5-9zM24 16c1 5 5 6 9 4z",
  titan: "M24 3l17 6c0 18-4 28-17 36C11 37 7 27 7 9zM27 10L16 26h7l-2 12 11-17h-7z",
  elf: "M16 3c22 8 22 34 0 42l-1-2c16-8 16-30 0-38zM14 5h1.5v17H14zM14 26h1.5v17H14zM4 19l6 3.5h16v3H10L4 29l2-5zM34 22.5h3V18l9 6-9 6v-4.5h-3z",
  treeman:
    "M24 3c5 0 8 2 9 5 10 0 13 14 2 17l-4-1v11l8 8-10-3-5 5-5-5-10 3 8-8V24l-4 1C2 22 5 8 15 8c1-3 4-5 9-5zM19 24v4l4 .5v-2zM29 24l-4 2.5v2l4-.5zM21 33v2h6v-2z",
  centaur:
    "M30 4a4 4 0 100 8 4 4 0 000-8zM26 13h8l5 4 1-13h2l-1 24h-2v-7l-5-2v9l6 3-1 8h-3v-5l-5-1-1 11h-3l-1-11h-8l-3 5 1 6h-4l-2-7 2-6v-3l-2 6-5 1c2-4 1-11 8-12h12z",
  dwarf:
    "M24 6c7 0 11 5 11 12H13c0-7 4-12 11-12zM12 17C5 16 3 10 5 4c1 5 4 7 8 7zM36 17c7-1 9-7 7-13-1 5-4 7-8 7zM12 20h3v6l7-1v-5h4v5l7 1v-6h3c2 12-3 19-12 25-9-6-14-13-12-25zM19 32h10l-5-3z",
  frostling: "M24 2l7 12-7 31-7-31zM24 10l-2 5 2 14 2-14zM5 16l10 5 5 21L8 29zM43 16l-10 5-5 21 12-13z",
  giant:
    "M8 5l8 7 8-10 8 10 8-7-2 14H10zM10 21h28l1 11-5 10-3-4-7 8-7-8-3 4-5-10zM14 24l1 4h7v-2zM34 24l-8 2v2h7zM19 32l-1 3h12l-1-3z",
  fallen:
    "M24 9a4 4 0 100 8 4 4 0 000-8zM21 19h6l1 10-4 16-4-16zM19 21C13 18 8 12 6 4 1 14 1 26 7 37l3-9 4 6 1-8 3 3zM29 21c6-3 11-9 13-17 5 10 5 22-1 33l-3-9-4 6-1-8-3 3zM18 3l4 5-3 2zM30 3l-4 5 3 2z",
  catra:
    "M8 4l11 9h10l11-9 1 18 3 8-8 7-12 7-12-7-8-7 3-8zM11 22c1 6 5 7 10 6-2-4-5-6-10-6zM37 22c-5 0-8 2-10 6 5 1 9 0 10-6zM20 33l4 5 4-5z",
  greenskin:
    "M24 7c7 0 11 4 12 10l11-4c-1 8-4 12-9 13 2 11-4 17-14 17S8 37 10 26c-5-1-8-5-9-13l11 4c1-6 5-10 12-10zM14 19l2 5h6zM34 19l-8 5h6zM14 30c0 6 4 8 10 8s10-2 10-8h-2l-1 5h-2l-1-4h-8l-1 4h-2l-1-5z",
  corsair:
    "M23 3h2l9 2-9 3v23h-2zM27 10c9 4 13 11 13 19H27c3-6 3-13 0-19zM21 11v18H8c6-4 10-10 13-18zM3 30l7 3h35c-3 7-8 11-15 11H17C10 43 6 38 3 30z",
  sporeling:
    "M3 26C4 13 13 5 24 5s20 8 21 21c-12 3-30 3-42 0zM14 15a3 3 0 100 6 3 3 0 000-6zM25 9a3 3 0 100 6 3 3 0 000-6zM34 17a3 3 0 100 6 3 3 0 000-6zM17 30h14l3 12c-5 3-15 3-20 0zM20 33v5h2v-5zM26 33v5h2v-5z",
  monk: "M24 12a5 5 0 100 10 5 5 0 000-10zM18 23l6 3 6-3 6 11 6 5-2 4H8l-2-4 6-5zM24 29l-4 7h8zM6 27C2 13 12 3 24 3s22 10 18 24l-3-2c2-11-6-18-15-18S7 14 9 25z",
  salamander:
    "M27 2c7 0 9 6 4 11l5 1 3-4 3 3-5 5-8-1-1 8 6 2 1 7-4 1-1-5-4-1c0 7 4 11 13 9-5 9-20 7-20-8l-5 1-2 5-4-2 3-7 9-2 2-9-6-2-4 2-2-4 6-2 7 2c-2-5-1-10 4-10z",
  zombie: "M17 39l-1-9-7-8 3-3 5 4-3-14 4-1 4 11V4h4l1 15 4-12 4 1-3 14 6-7 3 3-9 13-1 8zM6 45l5-4h26l5 4z",
  soul: "M24 4c9 0 14 7 14 16 0 10 2 17 6 23l-10-5-3 7-7-6-7 6-3-7-10 5c4-6 6-13 6-23 0-9 5-16 14-16zM15 16c0 5 2 7 7 6zM33 16l-7 6c5 1 7-1 7-6zM24 25c-4 0-4 10 0 10s4-10 0-10z",
};

/** For races that have no badge of their own. @type {Record<string, string>} */
const SPHERES = {
  blue: "M24 4c8 12 15 17 15 26a15 15 0 01-30 0c0-9 7-14 15-26z",
  green: "M42 6C16 6 4 17 9 35l-4 6 3 2 4-5c21 6 30-9 30-32zM15 33l17-17-14 19z",
  white: "M24 3l5 13 13-2-8 10 8 10-13-2-5 13-5-13-13 2 8-10-8-10 13 2z",
  red: "M22 3c11 8 9 15 9 19l6-6c9 15 1 29-13 29S4 31 11 20l4 5c5-6 9-13 7-22z",
  undead: RACES.soul,
  unknown:
    "M2 24c12-17 32-17 44 0-12 17-32 17-44 0zM24 15a9 9 0 100 18 9 9 0 000-18zM24 20a4 4 0 100 8 4 4 0 000-8z",
};

/** @param {string | null} key of a race, or null for one that is not known */
export function emblem(key) {
  const race = raceOf(key);
  const sphere = race ? (race.sphere ?? "undead") : "unknown";
  const outline = svg("path", { d: RACES[key ?? ""] ?? SPHERES[sphere] });
  return h(
    "span.emblem",
    { class: sphere },
    svg("svg", { viewBox: "0 0 48 48", "aria-hidden": "true" }, outline),
  );
}
