// What the map and the lists share.

// No red: that is for trouble.
const COLOURS = ["#4db8ff", "#ffc145", "#c792ff", "#45e0b8", "#ff92c9", "#bfe35a", "#ff9d57", "#8f9dff"];
const GOLDEN_ANGLE = 137.5;
const colours = new Map();

/** A shard keeps its colour for as long as the page is open. */
export function colourOf(shard) {
  if (!colours.has(shard)) {
    const count = colours.size;
    colours.set(shard, COLOURS[count] ?? `hsl(${30 + ((count * GOLDEN_ANGLE) % 300)} 75% 68%)`);
  }
  return colours.get(shard);
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Gives `parent` one child for each entry, in order. A key keeps its element, and with it any tooltip. */
export function keepChildren(parent, entries, make, update) {
  const spare = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const children = entries.map(([key, value]) => {
    const child = spare.get(key) ?? make(key);
    spare.delete(key);
    child.dataset.key = key;
    update(child, value);
    return child;
  });
  spare.forEach((child) => child.remove());
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
