// Tells which fields and forms hold input that the server does not have yet.

const TEXT_FIELDS = "textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=search])";

// On a page that answers a post, the fields hold what was typed, and not what is stored.
export const answersAPost = () => document.body.hasAttribute("data-posted");

export function isTyped(field) {
  return field.value !== field.defaultValue || (answersAPost() && field.value !== "");
}

export const hasTypedText = (root) => [...root.querySelectorAll(TEXT_FIELDS)].some(isTyped);

export function isBeingEdited(form) {
  const defaultOf = (select) => Math.max(0, [...select.options].findIndex((option) => option.defaultSelected));
  return (
    hasTypedText(form) ||
    [...form.querySelectorAll("select")].some((select) => select.selectedIndex !== defaultOf(select)) ||
    [...form.querySelectorAll("[type=checkbox], [type=radio]")].some((box) => box.checked !== box.defaultChecked) ||
    Boolean(form.querySelector(`:is(${TEXT_FIELDS}, select, [type=search]):focus, .error[id]`))
  );
}
