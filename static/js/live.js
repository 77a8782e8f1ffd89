// The socket only says "changed". The page answers by fetching itself again: see #live in layouts/app.html.

const BURST_MS = 250;
const POLL_MS = 5000;
const PROGRESS_MS = 1000;
const LONGEST_RETRY_MS = 15000;

export function stayLive() {
  const offline = document.getElementById("offline");
  let timer = null;
  let lastRefresh = 0;

  function refresh() {
    const wait = Math.max(0, lastRefresh + BURST_MS - Date.now());
    timer ??= setTimeout(() => {
      [timer, lastRefresh] = [null, Date.now()];
      htmx.trigger(document.body, "changed");
    }, wait);
  }

  function connect(failures) {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/live/`);
    socket.onmessage = refresh;
    socket.onopen = () => {
      failures = 0;
      offline.hidden = true;
      refresh(); // for whatever happened before the socket was open
    };
    socket.onclose = () => {
      offline.hidden = failures === 0; // one quiet retry, since leaving the page closes the socket too
      setTimeout(() => connect(failures + 1), Math.min(500 * 2 ** failures, LONGEST_RETRY_MS));
    };
  }

  connect(0);
  setInterval(() => offline.hidden || refresh(), POLL_MS);
  setInterval(() => document.querySelector("[data-poll]") && refresh(), PROGRESS_MS);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());

  // The form itself is listened to: news may take it out of the page before its request fails.
  document.addEventListener("htmx:beforeSend", ({ target, detail }) => {
    const report = ({ detail }) => (document.getElementById("failed").hidden = Boolean(detail.successful));
    if (detail.requestConfig.verb === "post") target.addEventListener("htmx:afterRequest", report, { once: true });
  });
}
