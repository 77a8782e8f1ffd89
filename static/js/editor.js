// Keeps the marks behind a held message's textarea on the words that the server marked, as the text is edited.

const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

function mark(text) {
  return Object.assign(document.createElement("mark"), { textContent: text });
}

export function followEdits() {
  document.addEventListener("input", ({ target }) => {
    const marks = target.closest(".editor")?.firstElementChild;
    if (!marks) return;
    marks.dataset.pattern ??= [...marks.querySelectorAll("mark")].map((found) => literal(found.textContent)).join("|");
    const pieces = marks.dataset.pattern ? target.value.split(new RegExp(`(${marks.dataset.pattern})`)) : [target.value];
    marks.replaceChildren(...pieces.map((piece, at) => (at % 2 ? mark(piece) : piece)), " ");
  });
}
