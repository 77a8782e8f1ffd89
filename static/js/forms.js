// Makes sure that a form is posted once, and that the next page opens where the person needs to look.

import { answersAPost } from "./editing.js";

const DOUBLE_PRESS_MS = 1000;
const PLACE = "place of the pressed row";

export function ignoreDoublePresses() {
  let last = {};
  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    if (event.submitter && event.submitter === last.submitter && event.timeStamp - last.timeStamp < DOUBLE_PRESS_MS) {
      event.preventDefault();
    } else last = event;
  });
}

export function openAtTheRightPlace() {
  document.addEventListener("submit", ({ target: form }) => {
    const row = form.closest("[data-rows] > [id]");
    const place = { path: location.pathname, id: row?.id, top: row?.getBoundingClientRect().top, scrollY };
    if (row) sessionStorage.setItem(PLACE, JSON.stringify(place));
  });
  // Scroll only after the browser has gone to the URL's own fragment.
  addEventListener("load", () => requestAnimationFrame(() => showFirstError() || returnToRow()));
}

function showFirstError() {
  const errors = answersAPost() ? document.querySelectorAll("main :is(.error, [role=alert]:not([hidden]))") : [];
  if (!errors.length) return false;
  errors[0].closest("details")?.setAttribute("open", "");
  errors[0].scrollIntoView({ block: "center" });
  document.querySelector("main [aria-invalid=true]")?.focus({ preventScroll: true });
  sessionStorage.removeItem(PLACE);
  return true;
}

function returnToRow() {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  if (!place || document.getElementById("confirmation")) return;
  sessionStorage.removeItem(PLACE);
  if (place.path !== location.pathname) return;
  const row = document.getElementById(place.id);
  scrollTo(0, row ? scrollY + row.getBoundingClientRect().top - place.top : place.scrollY);
}
