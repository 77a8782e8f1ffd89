// Keeps a page up to date. The socket only says "changed"; the page then fetches itself and takes the parts that
// #live names (see layouts/app.html).

import { whenPointerIsIdle } from "./attention.js";
import { hasTypedText } from "./editing.js";
import { morphPage } from "./morph.js";
import { sortRowsWhenFree } from "./rows.js";

const BURST_MS = 250;
const POLL_MS = 5000;
const PROGRESS_MS = 1000;
const TIMEOUT_MS = 15000;
const LONGEST_RETRY_MS = 15000;

const banner = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export function stayLive(enhance) {
  let isStale = false;
  let isUpdating = false;

  async function refresh() {
    isStale = true;
    if (isUpdating) return;
    isUpdating = true;
    try {
      while (isStale) {
        isStale = false;
        await Promise.all([update(enhance), sleep(BURST_MS)]);
      }
    } finally {
      isUpdating = false;
    }
  }

  function connect(failures) {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/live/`);
    socket.onmessage = refresh;
    socket.onopen = () => {
      failures = 0;
      banner("offline").hidden = true;
      refresh(); // for whatever happened before the socket was open
    };
    socket.onclose = () => {
      banner("offline").hidden = failures === 0; // one quiet retry, since leaving the page closes the socket too
      setTimeout(() => connect(failures + 1), Math.min(500 * 2 ** failures, LONGEST_RETRY_MS));
    };
  }

  connect(0);
  sortRowsWhenFree(refresh);
  setInterval(() => banner("offline").hidden || refresh(), POLL_MS);
  setInterval(() => document.querySelector("[data-poll]") && refresh(), PROGRESS_MS);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  document.body.addEventListener("changed", refresh); // the server's answer to a change of mode

  // A preview that finds the session ended must not reload the page under a person who is typing.
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (event.target.id !== "preview" || !event.detail.xhr.getResponseHeader("HX-Refresh")) return;
    event.preventDefault();
    refresh();
  });

  // Listen on the form itself, since a live update may take it out of the page before its request fails.
  document.addEventListener("htmx:beforeSend", ({ target }) => {
    const report = ({ detail }) => (banner("failed").hidden = Boolean(detail.successful));
    target.addEventListener("htmx:afterRequest", report, { once: true });
  });
}

async function update(enhance) {
  const { url, showing, parts } = document.getElementById("live").dataset;
  const headers = { "HX-Request": "true", "X-Showing": showing };
  let response, html;
  try {
    response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    html = await response.text();
  } catch {
    return; // the socket notices a lost connection, and says so
  }
  await whenPointerIsIdle();

  const isSignedOut = response.headers.has("HX-Refresh");
  if (isSignedOut && !hasTypedText(document)) location.assign(banner("sign-in-again").href);
  banner("signed-out").hidden = !isSignedOut;
  banner("page-gone").hidden = response.status !== 404;
  if (isSignedOut || !response.ok || response.redirected) return;

  const fresh = new DOMParser().parseFromString(html, "text/html");
  enhance(fresh);
  morphPage(fresh, parts.split(","));
  const count = /^(\(\d+\) )?/;
  document.title = document.title.replace(count, fresh.title.match(count)[0]);
}
