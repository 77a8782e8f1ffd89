// Keeps typed text in the tab until its form has been sent, so that it outlasts another button, a reload or the end
// of a session. It never leaves the browser.

import { answersAPost, isTyped } from "./editing.js";

const FIELDS = "form[method=post] :is(textarea, [type=text], [type=email], [type=number], [type=date])[id]:not([autocomplete])";
const SENT = "drafts being sent";

const person = document.body.dataset.person;
const typedOver = new Map(); // the stored text of the fields just posted, which a page with an error no longer has
const keyOf = (field) => `draft ${person} ${new URL(field.form.getAttribute("action") ?? "", location).pathname} ${field.id}`;

export function keepDrafts() {
  const sent = JSON.parse(sessionStorage.getItem(SENT) ?? "[]");
  sessionStorage.removeItem(SENT);
  // Keep the drafts if the form led to the sign-in page, an error or a confirmation, or the person came back from one.
  if (!person) return;
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const isUnconfirmed = Boolean(document.getElementById("confirmation"));
  for (const key of sent) typedOver.set(key, JSON.parse(sessionStorage.getItem(key))?.over);
  if (!cameBack && !isUnconfirmed) sent.forEach((key) => sessionStorage.removeItem(key));

  document.querySelectorAll(FIELDS).forEach((field) => (answersAPost() && isTyped(field) ? save(field) : restore(field)));
  document.addEventListener("input", ({ target }) => target.matches(FIELDS) && save(target));
  document.addEventListener("submit", ({ target: form }) => {
    const keys = isUnconfirmed ? sent : [...form.querySelectorAll(FIELDS)].map(keyOf);
    if (form.getAttribute("action")?.endsWith("/logout/")) sessionStorage.clear();
    else sessionStorage.setItem(SENT, JSON.stringify(keys));
  });
}

function save(field) {
  const draft = { text: field.value, over: answersAPost() ? (typedOver.get(keyOf(field)) ?? "") : field.defaultValue };
  if (isTyped(field)) sessionStorage.setItem(keyOf(field), JSON.stringify(draft));
  else sessionStorage.removeItem(keyOf(field));
}

// Restores a draft only if the field still has the text that the draft replaced, so that it hides no newer change.
function restore(field) {
  const draft = JSON.parse(sessionStorage.getItem(keyOf(field)));
  if (!draft || draft.over !== field.defaultValue) return;
  field.value = draft.text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.closest("details")?.setAttribute("open", "");
  (field.closest(".editor") ?? field).after(document.getElementById("draft-restored").content.cloneNode(true));
}
