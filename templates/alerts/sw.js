// Shows alerts and opens their links. It answers no request and caches nothing: pages are private.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { id, title, text, url } = event.data.json();
  const looks = { icon: "{% static 'icons/192.png' %}", badge: "{% static 'icons/badge.png' %}" };
  // The tag makes a retry replace its first try.
  event.waitUntil(self.registration.showNotification(title, { body: text, tag: id, data: { url }, ...looks }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.url));
});

// A window on another page is left alone, since it may hold an edit.
async function show(url) {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find((client) => client.url === url);
  await (showing ? showing.focus() : self.clients.openWindow(url));
}
