// Phones show notifications only through a service worker. This one caches nothing.

/** @type {any} The DOM's types do not describe a worker's scope. */
const worker = self;

/** @param {string} address */
async function bringForward(address) {
  const [tab] = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!tab) return worker.clients.openWindow(address);
  tab.postMessage(address);
  return tab.focus();
}

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringForward(event.notification.data));
});
