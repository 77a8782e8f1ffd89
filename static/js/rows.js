// While the pointer is over a list, no row moves: new rows go to the end, and settled ones fade where they are.

export function keepRowsStill() {
  let still = null;
  let pointer = null;

  const listUnderPointer = () => pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest("[data-rows]");

  document.addEventListener("pointermove", (event) => {
    pointer = event.pointerType === "mouse" ? { x: event.clientX, y: event.clientY } : null;
    if (still && listUnderPointer()?.id !== still) {
      still = null;
      htmx.trigger(document.body, "changed");
    }
  });

  document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
    if (detail.target.querySelector("form[data-keep] details[open]")) {
      detail.shouldSwap = false; // someone is filling it in
      return;
    }
    const shown = listUnderPointer();
    if (!shown || !detail.target.contains(shown)) return;
    still = shown.id;
    const fresh = detail.fragment.querySelector(`#${shown.id}`);
    const rows = new Map([...(fresh?.children ?? [])].map((row) => [row.id, row]));
    detail.shouldSwap = false;
    for (const row of shown.children) row.classList.toggle("gone", !rows.delete(row.id));
    shown.append(...rows.values());
  });
}
