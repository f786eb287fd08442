// Lookups on the board, and the names of what is on it.

import { raceOf, state } from "../state.js";
import { seatName } from "../ui/text.js";

/** @param {number | null} id */
export function regionOf(id) {
  return state.board?.regions.find((region) => region.id === id);
}

/** @param {number | null} id */
export function armyOf(id) {
  return state.board?.armies.find((army) => army.id === id);
}

/** @param {{owner: number | null}} thing */
export function isMine({ owner }) {
  return owner !== null && owner === state.board?.seat;
}

/** The enemies that march on a castle of mine, or have risen at one. @param {Board} board */
export function invaders(board) {
  return board.armies.filter((army) => {
    const goal = regionOf(army.to ?? army.at);
    return !isMine(army) && goal && isMine(goal);
  });
}

/** @param {number | null} id */
export function placeName(id) {
  return regionOf(id)?.name ?? "the unknown";
}

/** @param {Army} army */
export function armyName(army) {
  return raceOf(army.race)?.name ?? "Something hidden";
}

/** @param {Army} army */
export function whereabouts(army) {
  return army.to === null ? `at ${placeName(army.at)}` : `on the bridge to ${placeName(army.to)}`;
}

/** Whose it is, and where. @param {Army} army */
export function describeArmy(army) {
  return `${sideName(army)}, ${whereabouts(army)}`;
}

/** @param {{owner: number | null, race: string | null}} thing */
export function sideName(thing) {
  if (isMine(thing)) return "Yours";
  return raceOf(thing.race)?.sphere === null ? "Undead" : seatName(thing.owner);
}
