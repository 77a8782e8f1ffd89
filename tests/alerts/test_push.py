import base64
import json

import pytest
from py_vapid import Vapid

from network.outbound.push import PLACEHOLDER_CONTACT
from network.outbound.push import contact as push_contact
from tests.alerts.support import PAGE, Device, add_device, nothing_is_queued, settle

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("private_allowed")]


@pytest.fixture
def device(endpoint):
    return Device(endpoint.url)


def test_a_push_is_encrypted_for_the_device_and_signed_with_the_pages_key(site, olive, ada, endpoint, device):
    page = add_device(olive, device)
    question = ada.ask("May I?")
    settle()
    (push,) = endpoint.received
    said = device.read(push)
    assert (said["title"], said["url"]) == ("ada has a question for you", f"{site}/questions/{question}/")
    assert (push.headers["Content-Encoding"], push.headers["TTL"]) == ("aes128gcm", "86400")

    authorization = push.headers["Authorization"]
    assert Vapid.verify(authorization)
    assert authorization.endswith(f",k={page.main.select_one('#add-device')['data-key']}")
    claims = json.loads(base64.urlsafe_b64decode(authorization.split(".")[1] + "=="))
    assert (claims["aud"], claims["sub"]) == (endpoint.url.removesuffix("/hook"), "mailto:chaperone@example.com")


@pytest.mark.parametrize(
    ("public_url", "email", "contact"),
    [
        ("https://agents.example.org:8443", "ops@example.net", "https://agents.example.org"),
        ("http://127.0.0.1:8000", "ops@example.net", "mailto:ops@example.net"),
        ("https://agents.lan", "ops@example.net", "mailto:ops@example.net"),
        *[
            (f"https://{host}", f"chaperone@{host}", PLACEHOLDER_CONTACT)
            for host in ("localhost", "127.0.0.1", "[::1]", "nas.local", "nas.internal", "nas.home.arpa", "nas")
        ],
    ],
)
def test_the_contact_for_push_services_is_at_a_public_domain(public_url, email, contact):
    assert push_contact(public_url, email) == contact


def test_a_refusal_of_the_placeholder_contact_names_the_cure(olive, ada, endpoint, device):
    add_device(olive, device)
    endpoint.status = 403
    ada.ask("May I?")
    settle()
    assert "set CHAPERONE_EMAIL_FROM" in olive.visit(PAGE).text


@pytest.mark.parametrize(("status", "is_kept"), [(404, False), (410, False), (429, True)])
def test_a_subscription_that_has_ended_is_dropped(olive, ada, endpoint, device, status, is_kept):
    add_device(olive, device)
    endpoint.status = status
    ada.ask("May I?")
    settle()
    assert ("A phone" in olive.visit(PAGE).text) is is_kept
    assert nothing_is_queued() is not is_kept


def test_ten_devices_fit_and_one_added_twice_counts_once(olive, endpoint, device):
    form = olive.prepare(PAGE, "Add this device", **device.fields)
    for number in [*range(10), 0]:
        form.data["endpoint"] = f"{endpoint.url}/{number}"
        assert "This device now gets alerts." in olive.submit(form).text
    page = add_device(olive, device)
    assert "you can have 10 devices" in page.text
    assert len(page.main.select("#devices li")) == 10


def test_a_subscription_that_cannot_work_is_refused(olive, device, settings):
    for broken in ({"p256dh": "B" + "A" * 86}, {"auth": "AAAA"}, {"auth": "é"}):
        assert "keys that are not valid" in add_device(olive, device, **broken).text
    assert add_device(olive, device, name="").status == 400
    settings.ALLOW_PRIVATE_ALERTS = False
    page = add_device(olive, device, endpoint=device.fields["endpoint"].replace("http", "https"))
    assert "This device's push address leads to a private network" in page.text
    assert page.main.select("#devices li") == []
