// While a list is in use no row of it moves: new rows go to its end, and rows that have gone fade where they are.
// A list takes part by having `data-rows` and an id, and an id on each row.

import { holdsSelection, isOnScreen, isTouchScreen, isWithinReach } from "./attention.js";
import { isBeingEdited } from "./editing.js";

const REACH_PX = 24;
const MOST_ROWS = 200;

let unsorted = [];
let sortNext = false;

// Rearranges the lists of the fresh page to match those on the screen.
export function holdRowsInUse(fresh) {
  unsorted = [];
  for (const list of document.querySelectorAll("[data-rows][id]")) {
    const freshList = fresh.getElementById(list.id);
    if (freshList && isInUse(list) && !sortNext && keepOrder(list, freshList)) unsorted.push(list);
  }
  sortNext = false;
  document.getElementById("show-changes").hidden = !(isTouchScreen() && unsorted.length);
}

export function sortRowsWhenFree(refresh) {
  const check = () => {
    if (unsorted.every(isInUse)) return;
    unsorted = [];
    refresh();
  };
  for (const type of ["pointermove", "selectionchange", "scroll", "focusin"]) document.addEventListener(type, check);
  document.getElementById("show-changes").addEventListener("click", () => {
    sortNext = true;
    unsorted.at(-1)?.scrollIntoView({ block: "start" });
    refresh();
  });
}

function isInUse(list) {
  return (
    (isWithinReach(list, REACH_PX) && (!isTouchScreen() || list.querySelector("a, button, summary") || isAboveAnotherList(list))) ||
    holdsSelection(list) ||
    list.querySelector("details[open]") ||
    [...list.querySelectorAll("form")].some(isBeingEdited)
  );
}

// Puts the fresh list's rows in the order that is on the screen, and returns true if that changed anything.
function keepOrder(list, freshList) {
  const freshRows = new Map([...freshList.children].map((row) => [row.id, row]));
  const order = [...freshRows.keys()].join();
  if (freshRows.has("")) return false;
  const hasNextPage = freshList.ownerDocument.querySelector(".pager");
  const shown = [...list.children];
  const lastOfPage = shown.findIndex((row) => row.id === freshList.lastElementChild?.id);
  const rows = shown.map((row, at) => freshRows.get(row.id) ?? leftOver(row, hasNextPage && lastOfPage >= 0 && at > lastOfPage));
  let added = [...freshRows.values()].filter((row) => !rows.includes(row));
  if (isTouchScreen() && isAboveAnotherList(list)) added = []; // a change of its height would move that list's rows
  // On a touch screen a visible list is always in use, so drop gone rows from its end now, which moves no other row.
  else while (isTouchScreen() && !added.length && rows.at(-1)?.classList.contains("gone")) rows.pop();
  freshList.replaceChildren(...rows, ...added.slice(0, Math.max(0, MOST_ROWS - rows.length)));
  return [...freshList.children].map((row) => row.id).join() !== order;
}

function isAboveAnotherList(list) {
  const others = list.closest("main")?.querySelectorAll("[data-rows]:has(a, button)") ?? [];
  return [...others].some((other) => isOnScreen(other) && other.getBoundingClientRect().top >= list.getBoundingClientRect().bottom);
}

// A row that the fresh page lacks fades and cannot be pressed, unless it may only have moved to the next page.
function leftOver(row, hasNextPage) {
  const copy = row.cloneNode(true);
  if (hasNextPage) return copy;
  copy.classList.add("gone");
  for (const button of copy.querySelectorAll("button")) button.disabled = true;
  return copy;
}
