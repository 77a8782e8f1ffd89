"""Chromium never reaches a push service here: subscribing is stood in for, and pushes arrive by DevTools."""

import json

import pytest
from playwright.sync_api import expect

from tests.alerts.support import PAGE, Device
from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.waiting import eventually

NEEDS_WHOLE_BROWSER = True  # for notifications
pytestmark = pytest.mark.one_database

SUBSCRIBING = """
const { endpoint, p256dh, auth } = %s;
const subscription = { endpoint, toJSON: () => ({ endpoint, keys: { p256dh, auth } }) };
PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? subscription : null);
PushManager.prototype.subscribe = async () => (localStorage.subscribed = "yes") && subscription;
"""
# Chromium can drop a notification if the list is read while it is on its way, so the test waits until it is shown.
WATCH = """() => {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = (...given) => show(...given).then(() => (self.hasShown = true));
}"""
SHOWN = """async () => {
  const notifications = await (await navigator.serviceWorker.ready).getNotifications();
  return notifications.map(({ title, data }) => [title, data.url]);
}"""
# Nothing can click a system notification, and only a real click may open a window.
CLICK = """async () => {
  const [notification] = await registration.getNotifications();
  return new Promise((opened) => {
    clients.openWindow = opened;
    dispatchEvent(new NotificationEvent("notificationclick", { notification }));
  });
}"""


def test_a_device_is_added_shows_a_push_and_opens_its_link(browser, processes, endpoint):
    processes.serve(CHAPERONE_ALLOW_PRIVATE_ALERTS="1")
    url, device, faults = processes.url, Device(endpoint.url), []
    owner = Owner(url).sign_up()
    agent = owner.claim(Agent(url, "ada").join())
    context = browser.new_context(base_url=url, permissions=[])
    context.add_cookies([{"name": "sessionid", "value": owner.http.cookies["sessionid"], "url": url}])
    context.add_init_script(SUBSCRIBING % json.dumps(device.fields))
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
    devtools, registrations = context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")

    page.goto(PAGE)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    add = page.get_by_role("button", name="Add this device")
    add.click()
    expect(page.get_by_text("Notifications are not allowed")).to_be_visible()
    context.grant_permissions(["notifications"])
    add.click()
    expect(page.get_by_text("This device", exact=True)).to_be_visible()
    expect(add).to_be_hidden()

    link = f"{url}/questions/{agent.ask('May I?')}/"
    (push,) = eventually(lambda: endpoint.received)
    target = {"origin": url, "registrationId": registrations[0]["registrationId"]}
    worker = context.service_workers[0]
    worker.evaluate(WATCH)
    devtools.send("ServiceWorker.deliverPushMessage", target | {"data": json.dumps(device.read(push))})
    eventually(lambda: worker.evaluate("self.hasShown"))
    assert page.evaluate(SHOWN) == [["ada has a question for you", link]]
    assert worker.evaluate(CLICK) == link
    assert page.evaluate("caches.keys()") == []

    endpoint.status = 500
    endpoint.may_answer.clear()
    page.get_by_role("button", name="Send a test").click()
    expect(page.get_by_text("Sending a test")).to_be_visible()
    page.get_by_label("Webhook address").fill("https://half-typed")
    endpoint.may_answer.set()
    expect(page.get_by_text("It answered with status 500.")).to_be_visible()
    expect(page.get_by_text("This device", exact=True)).to_be_visible()
    expect(page.get_by_label("Webhook address")).to_have_value("https://half-typed")
    assert faults == []
