// The entry point of the scripts. They only enhance the pages, which also work without JavaScript.

import { followAttention } from "./attention.js";
import { keepDrafts } from "./drafts.js";
import { followEdits } from "./editor.js";
import { ignoreDoublePresses, openAtTheRightPlace } from "./forms.js";
import { listenForKeys } from "./keys.js";
import { stayLive } from "./live.js";
import { ignorePressesOnGuardedButtons } from "./morph.js";
import { guessZone, localiseTimes } from "./times.js";

function enhance(page) {
  localiseTimes(page);
  for (const control of page.querySelectorAll("[data-needs-script]")) control.hidden = false;
  for (const button of page.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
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
  for (const box of target.form.querySelectorAll(".selectable [type=checkbox]")) box.checked = target.checked;
});

document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  document.getElementById("passkey-failed").hidden = false;
});

enhance(document);
guessZone(document);
followEdits();
if (document.getElementById("live")) {
  followAttention();
  ignorePressesOnGuardedButtons();
  ignoreDoublePresses();
  stayLive(enhance);
  listenForKeys();
  showCurrentAgent();
}
openAtTheRightPlace();
keepDrafts();

function showCurrentAgent() {
  const [roster, current] = ["#roster", "#roster .current"].map((selector) => document.querySelector(selector));
  if (current) roster.scrollTop = current.getBoundingClientRect().bottom - roster.getBoundingClientRect().bottom;
}
