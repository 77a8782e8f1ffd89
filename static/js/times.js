const DAY = { day: "numeric", month: "short" };
const TIME = { hour: "numeric", minute: "2-digit" };

export function localiseTimes(page) {
  const now = new Date();
  for (const element of page.querySelectorAll("time:not([title])")) {
    const moment = new Date(element.dateTime);
    let parts = { ...DAY, year: "numeric" };
    if (moment.toDateString() === now.toDateString()) parts = TIME;
    else if (moment.getFullYear() === now.getFullYear()) parts = { ...DAY, ...TIME };
    element.textContent = moment.toLocaleString(undefined, parts);
    element.title = moment.toLocaleString(undefined, { dateStyle: "full", timeStyle: "long" });
  }
}

// Chooses this browser's time zone in a form that has none stored yet.
export function guessZone(page) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const options = [...page.querySelectorAll("[data-guess-zone] [name=zone] option")];
  if (options.some(({ value }) => value === zone)) {
    for (const option of options) option.defaultSelected = option.value === zone;
  }
}
