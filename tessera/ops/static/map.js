// The map. Its unit is one zone.

import { colourOf, counted, keepChildren } from "./parts.js";

const MIN_VIEW = 4;
// The server draws each picture of land from the seed, so a vast world gets only some of them.
const MAX_PICTURES = 400;
const PICTURE_RETRY_MS = 5000;

const map = document.getElementById("map");
const land = document.getElementById("land");
const pictured = new Set();
let wanted = [];
let isLoading = false;

function shape(name, attributes = {}) {
  const element = document.createElementNS(map.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

const placeOf = (zone) => zone.split(",").map(Number);

function makeZone(name) {
  const zone = shape("g", { class: "zone", transform: `translate(${placeOf(name)})` });
  zone.append(
    shape("title"),
    shape("rect", { x: 0.025, y: 0.025, width: 0.95, height: 0.95, rx: 0.04 }),
    shape("circle", { cx: 0.5, cy: 0.5 }),
    // Browsers round tiny font sizes, so the text is large and scaled down.
    shape("text"),
  );
  return zone;
}

function showZone(element, { owner, is_served, players }, most) {
  const [title, , disc, count] = element.children;
  const radius = players ? 0.2 + 0.22 * Math.sqrt(players / most) : 0;
  element.classList.toggle("unserved", !is_served);
  element.dataset.owner = owner ?? "";
  if (owner) element.style.setProperty("--owner", colourOf(owner));
  title.textContent = `Zone ${element.dataset.key}: ${owner ?? "no owner"}, ${counted(players, "player")}`;
  disc.setAttribute("r", radius);
  count.setAttribute("transform", `translate(.5 .5) scale(${radius / Math.max(22, 9 * `${players}`.length)})`);
  count.textContent = players || "";
}

/** The start and length of the view along one axis. */
function span(places, across) {
  const [low, high] = places.reduce(([a, b], at) => [Math.min(a, at), Math.max(b, at + 1)], [across, 0]);
  const length = Math.min(across, Math.max(MIN_VIEW, high - low + 1));
  return [Math.max(0, Math.min(across - length, (low + high - length) / 2)), length];
}

/** The zones that can be seen, from the middle out. They may be more than the view, which is fitted in. */
function visibleZones([left, top, width, height], across) {
  const scale = Math.min(map.clientWidth / width, map.clientHeight / height);
  const range = (centre, pixels) => {
    const first = Math.max(0, Math.floor(centre - pixels / scale / 2));
    const end = Math.min(across, centre + pixels / scale / 2);
    return Array.from({ length: Math.ceil(end - first) }, (_, index) => first + index);
  };
  const columns = range(left + width / 2, map.clientWidth);
  const rows = range(top + height / 2, map.clientHeight);
  if (columns.length * rows.length > MAX_PICTURES) return [];
  const distance = ([x, y]) => Math.hypot(x + 0.5 - left - width / 2, y + 0.5 - top - height / 2);
  const places = rows.flatMap((y) => columns.map((x) => [x, y]));
  return places.sort((a, b) => distance(a) - distance(b)).map(String);
}

/** One at a time, so that the state never queues behind them. */
function loadLand() {
  const zone = wanted.find((name) => !pictured.has(name));
  isLoading = zone !== undefined;
  if (!isLoading) return;
  const [x, y] = placeOf(zone);
  // They overlap by a hair, or seams would show.
  const image = shape("image", { x, y, width: 1.01, height: 1.01 });
  image.addEventListener("load", () => {
    pictured.add(zone);
    loadLand();
  });
  image.addEventListener("error", () => {
    image.remove();
    setTimeout(loadLand, PICTURE_RETRY_MS);
  });
  image.setAttribute("href", `land/${zone}.png`);
  land.append(image);
}

export function showMap({ zones, zones_across: across }, isWhole) {
  if (!across) return;
  const names = Object.keys(zones).sort();
  const places = names.map(placeOf);
  const axis = (index) => (isWhole || !names.length ? [0, across] : span(places.map((at) => at[index]), across));
  const [[left, width], [top, height]] = [axis(0), axis(1)];
  map.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  for (const side of ["width", "height"]) document.getElementById("bounds").setAttribute(side, across);

  const most = names.reduce((most, name) => Math.max(most, zones[name].players), 10);
  const entries = names.map((name) => [name, zones[name]]);
  keepChildren(document.getElementById("owned"), entries, makeZone, (each, zone) => showZone(each, zone, most));

  wanted = [...names.slice(0, MAX_PICTURES), ...visibleZones([left, top, width, height], across)];
  if (!isLoading) loadLand();
}
