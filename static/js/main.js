// Everything here is an improvement on pages that work without it.

import { followEdits } from "./editor.js";
import { listenForKeys } from "./keys.js";
import { stayLive } from "./live.js";
import { keepRowsStill } from "./rows.js";
import { localiseTimes } from "./times.js";

function enhance() {
  localiseTimes();
  for (const control of document.querySelectorAll("[data-needs-script]")) control.hidden = false;
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
  button.lastElementChild.textContent = "Copied";
  setTimeout(() => (button.lastElementChild.textContent = "Copy"), 2000);
});

document.addEventListener("change", ({ target }) => {
  if (target.id !== "tick-all") return;
  for (const box of target.form.querySelectorAll("[name=items]")) box.checked = target.checked;
});

document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  document.getElementById("passkey-failed").hidden = false;
});

enhance();
document.addEventListener("htmx:afterSettle", enhance);
followEdits();
if (document.getElementById("live")) {
  stayLive();
  keepRowsStill();
  listenForKeys();
}
