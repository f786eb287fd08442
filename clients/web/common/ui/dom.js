// Building and updating elements. A string is always text here, never markup.

const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput", "onsubmit"]);

/** @type {WeakSet<Node>} */
const standIns = new WeakSet();

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Child} child @returns {Node[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === null || child === undefined || child === false || child === "") return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/**
 * @template {string} Spec
 * @typedef {Spec extends `${infer Tag}.${string}` ? Tag : Spec} TagOf
 */

/**
 * An element from "tag.class.class", its attributes if it has any, and its children.
 * Of the attributes, `key` tells `patch` which element it is, and `style` is a map of properties.
 * @template {string} Spec
 * @param {Spec} spec @param {Record<string, any> | Child} [first] @param {Child[]} rest
 * @returns {HTMLElementTagNameMap[TagOf<Spec> & keyof HTMLElementTagNameMap]}
 */
export function h(spec, first, ...rest) {
  const hasAttributes = first?.constructor === Object;
  const children = hasAttributes ? rest : [/** @type {Child} */ (first), ...rest];
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (tag === "button") element.setAttribute("type", "button");
  for (const [name, value] of Object.entries(hasAttributes ? first : {})) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value === false) continue;
    else if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (name === "class") classes.push(value);
    else if (name === "style") for (const key in value) element.style.setProperty(key, value[key]);
    else element.setAttribute(name === "key" ? "data-key" : name, value === true ? "" : value);
  }
  if (classes.length) element.className = classes.join(" ");
  element.append(...nodesOf(children));
  return /** @type {any} */ (element);
}

/** @param {string} tag @param {Record<string, string>} attributes @param {Node[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * For an element that lives on through each `patch` of its parents. Made a child again, it would leave the
 * page for a moment, and lose its focus and its pointer.
 * @param {HTMLElement} element
 */
export function kept(element) {
  if (!element.isConnected) return element;
  const standIn = element.cloneNode();
  standIns.add(standIn);
  return standIn;
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.tagName} ${node.getAttribute("data-key")}` : "text";
}

/** @param {Node} old @param {Node} fresh */
function update(old, fresh) {
  if (old === fresh || standIns.has(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The page's policy forbids the attribute, but not the property.
    if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLElement && fresh instanceof HTMLElement) {
    for (const handler of HANDLERS) Object.assign(old, { [handler]: fresh[handler] });
  }
  const choice = fresh instanceof HTMLSelectElement ? fresh.value : null;
  patch(old, [...fresh.childNodes]);
  if (old instanceof HTMLSelectElement && choice !== null && old.value !== choice) old.value = choice;
}

/**
 * Make a parent's children like these, keeping those that stay: so focus, scrolling and a half-made
 * click all survive updates from the server.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const old of parent.childNodes) spare.set(identity(old), [...(spare.get(identity(old)) ?? []), old]);
  const wanted = nodesOf(children).map((fresh) => {
    const old = spare.get(identity(fresh))?.shift();
    if (old) update(old, fresh);
    return old ?? fresh;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** A form's handler that keeps the page from loading anew. @param {() => void} act */
export function onSubmit(act) {
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    act();
  };
}
