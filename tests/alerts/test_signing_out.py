"""A push device gets alerts only while the session that added it lasts."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from network.actions.alerts import channels
from network.models.alerts import Channel
from tests.alerts.support import PAGE, Device, add_device, add_webhook, settle
from tests.support.owners import Owner

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("private_allowed")]

NEW_PASSWORD = "walnut staircase 47"


@pytest.fixture
def phone(site, olive, endpoint):
    """Olive in a second browser, which is a device."""
    browser = sign_in(Owner(site), olive)
    assert "now gets alerts" in add_device(browser, Device(endpoint.url)).text
    return browser


@pytest.fixture
def is_alerted(ada, endpoint):
    def is_alerted():
        Channel.objects.update(quiet_until=timezone.now())
        before = len(endpoint.received)
        ada.ask(f"May I, for the time number {before}?")
        settle()
        return len(endpoint.received) > before

    return is_alerted


def sign_in(browser, person):
    assert browser.press("/accounts/login/", "Sign in", login=person.email, password=person.password).path == "/"
    return browser


def change_password(browser, person):
    page = browser.visit("/accounts/password/change/")
    (button,) = page.buttons()
    browser.submit(page.submission(button, oldpassword=person.password, password1=NEW_PASSWORD, password2=NEW_PASSWORD))
    person.password = NEW_PASSWORD


def test_signing_out_removes_that_device_and_nothing_else(olive, phone, new_endpoint, is_alerted):
    laptop, hook = new_endpoint(), new_endpoint()
    add_device(olive, Device(laptop.url), name="A laptop")
    add_webhook(olive, hook.url)
    phone.press("/account/", "Sign out")
    assert not is_alerted()
    assert (len(laptop.received), len(hook.received), Channel.objects.count()) == (1, 1, 2)


def test_signing_out_elsewhere_leaves_the_device(olive, phone, is_alerted):
    olive.press("/account/", "Sign out")
    assert is_alerted()


def test_an_alert_that_waits_for_a_retry_is_not_sent_after_access_ends(olive, phone, endpoint, is_alerted):
    endpoint.status = 500
    assert is_alerted()
    change_password(olive, olive)
    assert not is_alerted()


def test_a_new_password_removes_the_devices_of_other_sessions(olive, phone, is_alerted):
    change_password(olive, olive)
    assert not is_alerted()
    assert olive.visit(PAGE).main.select("#devices li") == []
    channels.prune_devices()
    assert not Channel.objects.exists()


def test_the_device_on_which_the_password_is_changed_stays_until_it_signs_out(olive, phone, is_alerted):
    change_password(phone, olive)
    assert is_alerted()
    phone.press("/account/", "Sign out")
    assert not is_alerted()


def test_a_password_set_by_the_operator_removes_every_device(olive, phone, is_alerted):
    with patch("getpass.getpass", return_value=NEW_PASSWORD):
        call_command("changepassword", olive.email)
    assert not is_alerted()


def test_a_device_keeps_its_session_for_ninety_days_after_each_use_and_ends_with_it(phone, is_alerted):
    def days_left():
        return (Session.objects.latest("expire_date").expire_date - timezone.now()).days

    assert days_left() == 89
    Session.objects.update(expire_date=timezone.now() + timedelta(hours=1))
    with patch("dashboard.sessions.time") as clock:
        clock.time.return_value = timezone.now().timestamp() + 2 * 24 * 3600
        phone.visit("/")
    assert days_left() == 89
    Session.objects.update(expire_date=timezone.now())
    assert not is_alerted()


def test_someone_else_who_signs_in_on_that_browser_gets_none_of_the_alerts(phone, pat, is_alerted):
    phone.http.cookies.delete("sessionid")
    sign_in(phone, pat)
    assert not is_alerted()


def test_a_subscription_belongs_to_whoever_added_it_last(phone, pat, endpoint, is_alerted):
    add_device(pat, Device(endpoint.url))
    assert not is_alerted()


def test_a_device_of_no_known_session_goes_at_the_next_sign_out_anywhere(olive, pat, phone, is_alerted):
    Channel.objects.update(session_key="")
    pat.press("/account/", "Sign out")
    assert is_alerted()
    olive.press("/account/", "Sign out")
    assert not is_alerted()
