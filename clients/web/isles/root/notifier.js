// Phones show notifications only through a service worker. This one caches nothing.

/** @type {any} The DOM's types do not describe a worker's scope. */
const worker = self;

/** @param {string} address */
async function bringForward(address) {
  const { scope } = worker.registration;
  /** @type {any[]} Under a sub-path, the host's other tabs are not the game's. */
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => new URL(".", url).href === scope);
  if (!tab) return worker.clients.openWindow(new URL(address, scope).href);
  tab.postMessage(address);
  return tab.focus();
}

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringForward(event.notification.data));
});
