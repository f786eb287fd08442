// The picture on the title page, drawn like any map.

import { clamp } from "../map/camera.js";
import { seededRandom } from "../map/scene.js";
import { MapView } from "../map/view.js";

/**
 * @type {[number, number, Region["land"], Sphere, number, number | null, number][]} q, r, land, sphere, level, owner, radius
 */
const PLACES = [
  [0, 0, "grass", "blue", 5, 0, 2],
  [-3, -5, "snow", "white", 3, null, 1],
  [7, -4, "lava", "red", 4, 1, 1],
  [-7, 4, "forest", "green", 3, null, 1],
];
/** @type {Tile["feature"][]} */
const FEATURES = ["mine", "ruins"];

/** @returns {import("../map/scene.js").Ground[]} */
function regions() {
  return PLACES.map(([q, r, land, sphere, level, owner, radius], id) => {
    const roll = seededRandom(id, 12);
    const tiles = [];
    for (let across = -radius; across <= radius; across++) {
      for (let down = -radius; down <= radius; down++) {
        const distance = Math.max(Math.abs(across), Math.abs(down), Math.abs(across + down));
        if (distance > radius || (distance === 2 && roll() < 0.2)) continue;
        const feature = [...FEATURES, sphere][Math.floor(roll() * 10)] ?? null;
        const height = 5 - distance - Math.round(roll() * distance);
        tiles.push({ q: q + across, r: r + down, height, feature });
      }
    }
    const castle = { level, owner, sphere, race: null };
    return { id, isle: id, q, r, land, tiles, node: "castle", in_sight: true, ...castle };
  });
}

/** @param {boolean} isBanner whether its text is on the left, and not on the right */
export function backdrop(isBanner = false) {
  const view = new MapView();
  const bridges = [1, 2, 3].map((id) => /** @type {Bridge} */ ({ ends: [0, id], length: 1 }));
  view.show({ regions: regions(), frontier: [], bridges, is_winter: false });
  view.onResized = () => {
    const { camera } = view;
    const isWide = camera.width > 760;
    // On a narrow screen the text is at the bottom.
    const [across, down] = isWide ? [isBanner ? 0.66 : 0.34, 0.48] : [0.52, 0.29];
    camera.zoom = isBanner ? (isWide ? 0.64 : 0.47) : clamp(camera.width / 1250, 0.56, 1.6);
    camera.x = camera.width * across;
    camera.y = camera.height * down;
  };
  return view;
}
