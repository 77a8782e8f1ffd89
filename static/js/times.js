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
