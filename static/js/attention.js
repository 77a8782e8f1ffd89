// Tracks where the person's attention is: the pointer, a press under way, the field being typed in, selected text.

const AFTER_PRESS_MS = 150;
const NEAR_PX = 120;
const CONTROLS = "button, a, summary, textarea, select, input:not([type=hidden])";

let mouse = null;
let usesTouch = matchMedia("(hover: none), (width < 720px)").matches;
let usedKeysLast = false;
let isPressing = false;
let busyUntil = 0;

export function followAttention() {
  const listen = (type, handle) => addEventListener(type, handle, { capture: true, passive: true });
  const linger = () => (busyUntil = performance.now() + AFTER_PRESS_MS);
  for (const type of ["pointerdown", "pointermove"]) {
    listen(type, (event) => {
      usesTouch = event.pointerType !== "mouse";
      mouse = usesTouch ? null : { x: event.clientX, y: event.clientY };
      [isPressing, usedKeysLast] = [event.buttons === 1, false];
    });
  }
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) listen(type, () => (linger(), (isPressing = false)));
  listen("scroll", () => usesTouch && linger());
  listen("input", () => (usedKeysLast = true));
  document.documentElement.addEventListener("mouseleave", () => (mouse = null));
}

export async function whenPointerIsIdle() {
  while (isPressing || performance.now() < busyUntil) await new Promise((wake) => setTimeout(wake, 30));
}

export const isTouchScreen = () => usesTouch;

export function isOnScreen(element) {
  const box = element.getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
}

// Returns true if the element could be pressed in the next moment. On a touch screen, anything visible could.
export function isWithinReach(element, reach = NEAR_PX) {
  return isOnScreen(element) && (usesTouch || distanceToMouse(element) <= reach);
}

export function holdsSelection(node) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(node, true);
}

export const controlsWithinReach = () => [...document.querySelectorAll(CONTROLS)].filter((one) => isWithinReach(one));

// Returns the one element that an update should not move on the screen, if any.
export function centreOfAttention() {
  const focused = document.activeElement;
  const typing = focused.matches("textarea, input") && isOnScreen(focused) ? focused : null;
  const selected = getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
  const controls = controlsWithinReach();
  if (usesTouch) return typing ?? selected ?? controls.find((one) => one.matches("button")) ?? controls[0];
  const inPage = controls.filter((one) => one.closest("main")); // the sidebar does not move with the page
  const nearest = inPage.sort((one, other) => distanceToMouse(one) - distanceToMouse(other))[0];
  return (usedKeysLast && typing) || selected || nearest || typing;
}

function distanceToMouse(element) {
  if (!mouse) return Infinity;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.hypot(Math.max(left - mouse.x, 0, mouse.x - right), Math.max(top - mouse.y, 0, mouse.y - bottom));
}
