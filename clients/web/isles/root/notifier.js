// Phones show notifications only through a service worker. This one caches nothing.

/** @type {any} The DOM's types do not describe a worker's scope. */
const worker = self;

/** @param {string} address */
async function bringForward(address) {
  const page = new URL("isles", worker.registration.scope).href;
  /** @type {any[]} */
  const tabs = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => url.split(/[?#]/)[0] === page);
  if (!tab) return worker.clients.openWindow(page + address);
  tab.postMessage(address);
  return tab.focus();
}

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringForward(event.notification.data));
});
