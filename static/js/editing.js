// Tells which fields and forms hold input that the server does not have yet.

const TEXT_FIELDS = "textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=search])";

// On a page that answers a post, the fields hold what was typed, and not what is stored.
export const answersAPost = () => document.body.hasAttribute("data-posted");

export function isTyped(field) {
  return field.value !== field.defaultValue || (answersAPost() && field.value !== "");
}

export const hasTypedText = (root) => [...root.querySelectorAll(TEXT_FIELDS)].some(isTyped);

export function isBeingEdited(form) {
  const isChosen = (choice) =>
    choice.matches("option") ? choice.selected && !choice.defaultSelected && choice.index > 0 : choice.checked !== choice.defaultChecked;
  return (
    hasTypedText(form) ||
    [...form.querySelectorAll("option, [type=checkbox], [type=radio]")].some(isChosen) ||
    Boolean(form.querySelector(`:is(${TEXT_FIELDS}, select, [type=search]):focus, .error[id]`))
  );
}
