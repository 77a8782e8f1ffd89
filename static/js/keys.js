// Keyboard shortcuts. They only move between items and open them: no key makes a decision.

function step(by) {
  const rows = [...document.querySelectorAll("main .row")].filter((row) => row.offsetParent);
  const focused = rows.indexOf(document.activeElement);
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.hasAttribute("aria-current"));
  rows[Math.min(Math.max(from + by, 0), rows.length - 1)]?.focus();
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  "/": () => document.getElementById("search")?.focus(),
  "?": () => document.getElementById("shortcuts").showModal(),
};

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target.matches("textarea[data-key]")) event.target.blur();
    const isTyping = event.target.closest("input, textarea, select, dialog[open]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const named = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
    if (!named && !Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    if (named) named.focus();
    else KEYS[event.key]();
  });
}
