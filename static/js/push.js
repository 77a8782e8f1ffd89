// Subscribes this browser to Web Push, and hands the subscription to the form in alerts/page.html.

// In each list the first to fit wins: Edge also calls itself Chrome, and Android Linux.
const BROWSERS = { Edg: "Edge", OPR: "Opera", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = { iPhone: "iPhone", iPad: "iPad", Android: "Android", CrOS: "ChromeOS", Mac: "Mac", Windows: "Windows", Linux: "Linux" };

const form = document.getElementById("add-device");
const blocked = document.getElementById("push-blocked");
const failed = document.getElementById("push-failed");

function deviceName() {
  const among = (names) => Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  return [among(BROWSERS) ?? "A browser", among(SYSTEMS)].filter(Boolean).join(" on ");
}

async function currentSubscription() {
  const registration = await navigator.serviceWorker.getRegistration();
  return registration?.pushManager.getSubscription();
}

// A live update puts the list back as the server wrote it, so the mark is made again after each.
async function keepThisDeviceMarked() {
  const endpoint = (await currentSubscription().catch(() => null))?.endpoint;
  const list = document.getElementById("devices");
  function mark() {
    const row = [...list.querySelectorAll("[data-endpoint]")].find(({ dataset }) => dataset.endpoint === endpoint);
    row?.querySelector("[data-this-device]").removeAttribute("hidden");
    form.hidden = Boolean(row);
  }
  new MutationObserver(mark).observe(list, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  mark();
}

async function subscribe() {
  await navigator.serviceWorker.register(form.dataset.worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await currentSubscription())?.unsubscribe(); // it is not on the list, so it is dead or someone else's
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key });
}

async function addThisDevice(event) {
  event.preventDefault();
  const button = form.querySelector("button");
  blocked.hidden = failed.hidden = button.disabled = true;
  try {
    blocked.hidden = (await Notification.requestPermission()) === "granted";
    if (!blocked.hidden) return;
    const { endpoint, keys } = (await subscribe()).toJSON();
    for (const [name, value] of Object.entries({ endpoint, ...keys, name: deviceName() })) form.elements[name].value = value;
    form.submit();
  } catch {
    failed.hidden = false;
  } finally {
    button.disabled = false;
  }
}

if ("serviceWorker" in navigator && "PushManager" in window && "Notification" in window) {
  form.addEventListener("submit", addThisDevice);
  keepThisDeviceMarked();
} else {
  document.getElementById("push-unavailable").hidden = false;
}
