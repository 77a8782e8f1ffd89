// Updates the page to match a fresh copy of itself. Elements are changed in place, never replaced, and whatever
// the person is working on stays as it is and where it is.

import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";
import { centreOfAttention, controlsWithinReach, holdsSelection } from "./attention.js";
import { hasTypedText, isBeingEdited } from "./editing.js";
import { holdRowsInUse } from "./rows.js";

const GUARD_MS = 700;
const KEPT_ATTRIBUTES = ["open", "aria-disabled", "style"];

export function morphPage(fresh, selectors) {
  const anchor = centreOfAttention();
  const top = anchor?.getBoundingClientRect().top;
  const before = controlsWithinReach().map(describe);

  holdRowsInUse(fresh);
  for (const selector of selectors) morph(document.querySelector(selector), fresh.querySelector(selector));
  renewCsrfTokens(fresh);

  if (anchor?.isConnected) scrollBack(anchor, top);
  guardButtonsThatTookAPlace(before);
}

// Ignores a press on a button that has just taken another control's place, since the press was meant for the other.
export function ignorePressesOnGuardedButtons() {
  const ignore = (event) => {
    if (!event.target.closest("button[aria-disabled]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}

function morph(part, freshPart) {
  if (!part || !freshPart) return;
  const beforeAttributeUpdated = (name) => !KEPT_ATTRIBUTES.includes(name);
  Idiomorph.morph(part, freshPart, { callbacks: { beforeNodeMorphed, beforeNodeRemoved, beforeAttributeUpdated } });
  htmx.process(part);
}

function beforeNodeMorphed(node, freshNode) {
  if (node instanceof Element && node.matches("[data-not-live]")) return false; // as for a pairing code, made once
  if (!(node instanceof HTMLFormElement && isBeingEdited(node))) return true;
  // Leave a form that is being edited as it is, with its hidden fields: they tell the server what the person saw.
  for (const part of node.querySelectorAll("[data-live]")) morph(part, freshNode.querySelector(`#${part.id}`));
  return false;
}

function beforeNodeRemoved(node) {
  if (!(node instanceof Element)) return true;
  if (hasTypedText(node)) markAsLeftOver(node);
  else if (node.matches("li[id]") && holdsSelection(node)) disableButtons(node); // as when a message leaves the page
  else return !node.matches("[role=alert][id]"); // a form's error, which only a post can show
  return false;
}

function markAsLeftOver(node) {
  disableButtons(node);
  if (!node.querySelector(".left-over")) node.prepend(document.getElementById("left-over").content.cloneNode(true));
}

function disableButtons(node) {
  for (const button of node.querySelectorAll("button")) button.disabled = true;
}

// Copies the fresh CSRF token into every form, since signing in again, in any tab, changes it.
function renewCsrfTokens(fresh) {
  const token = fresh.querySelector("[name=csrfmiddlewaretoken]")?.value;
  if (token) for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.value = token;
}

function scrollBack(anchor, top) {
  const drift = () => anchor.getBoundingClientRect().top - top;
  if (Math.abs(drift()) < 1 || !anchor.closest("main")) return;
  anchor.closest(".split-list")?.scrollBy(0, drift());
  scrollBy(0, drift());
  if (drift() < 1) return;
  const main = document.querySelector("main"); // the page is too short to scroll that far, so lengthen it
  main.style.minHeight = `${main.offsetHeight + Math.ceil(drift())}px`;
  scrollBy(0, drift());
}

function describe(control) {
  const meaning = [control.form?.getAttribute("id"), control.closest("li")?.id, control.value, control.textContent];
  return { control, meaning: meaning.join("\n"), box: control.getBoundingClientRect() };
}

function guardButtonsThatTookAPlace(before) {
  const overlap = (a, b) => a.left < b.right - 4 && b.left < a.right - 4 && a.top < b.bottom - 4 && b.top < a.bottom - 4;
  for (const { control, meaning, box } of controlsWithinReach().map(describe)) {
    const there = before.filter((earlier) => overlap(earlier.box, box));
    const hasMoved = !there.some((earlier) => earlier.meaning === meaning && Math.abs(earlier.box.top - box.top) < 4);
    if (control.matches("button:not([data-pause])") && hasMoved && there.some((earlier) => earlier.meaning !== meaning)) {
      control.setAttribute("aria-disabled", "true");
      setTimeout(() => control.removeAttribute("aria-disabled"), GUARD_MS);
    }
  }
}
