"""No secret can be read from the database alone, and a change of the secret key loses none by itself."""

import base64
import secrets
from types import SimpleNamespace

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import call_command
from django.db import connection

from chaperone import environment
from chaperone.doctor import services
from chaperone.doctor.findings import Fault
from dashboard.sessions import SessionStore
from network.actions.discovery import sources
from network.actions.maintenance import secret_key
from network.actors import Shell
from network.models import Source, User
from network.models.alerts import Channel
from tests.alerts.support import PAGE, Device, add_device, add_webhook, settle
from tests.sources.providers import Answer
from tests.support.owners import Owner

FEED = b'<rss version="2.0"><channel><title>Jobs</title></channel></rss>'


@pytest.fixture
def stored(olive, ada, endpoint, start, settings):
    """One of each kind of secret, made under the first key."""
    settings.ALLOW_PRIVATE_ALERTS = True
    secret_key.take_into_use()
    chat_key, feed_key, token = (secrets.token_hex(12) for _ in range(3))
    page = add_webhook(olive, f"{endpoint.url}/{chat_key}")
    add_device(olive, device := Device(f"{endpoint.url}/{secrets.token_hex(12)}"))
    feed = start()
    feed.answer = lambda _: Answer(FEED)
    source = sources.add(Shell(), "rss", f"http://127.0.0.1:{feed.server_port}/feed?key={feed_key}", token)
    sources.poll(source.pk)
    user, app_key = User.objects.get(email=olive.email), totp.generate_totp_secret()
    totp.TOTP.activate(user, app_key)
    recovery_codes = RecoveryCodes.activate(user).get_unused_codes()
    values = [chat_key, feed_key, token, app_key, device.fields["auth"], device.fields["endpoint"]]
    values += [page.main.select_one(".disclosure code").text, olive.http.cookies["sessionid"]]
    return SimpleNamespace(values=values, recovery_codes=recovery_codes, source=source, feed=feed, token=token)


def dump():
    with connection.cursor() as cursor:
        rows = []
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            rows += cursor.fetchall()
    return str(rows)


def change_key(settings, *, previous=()):
    settings.SECRET_KEY, settings.PREVIOUS_SECRET_KEYS = secrets.token_urlsafe(50), list(previous)
    secret_key.take_into_use()


def sign_in(site, person, code=None):
    browser = Owner(site)
    page = browser.press("/accounts/login/", "Sign in", login=person.email, password=person.password)
    return browser, browser.submit(page.submission("Sign in", code=code)) if code else page


def test_a_dump_holds_no_secret(stored):
    everything = dump()
    assert [value for value in stored.values if value in everything] == []
    assert everything.count('"seed": "encrypted:') == 1
    assert stored.feed.asked[0].headers["Authorization"] == f"Bearer {stored.token}"


def test_a_stored_session_signs_nobody_in_and_shows_none_of_its_data(site, olive):
    key = olive.confirm_password().visit("/accounts/2fa/totp/activate/").main.find(id="setup-key").text
    (row,) = Session.objects.all()
    assert key in str(row.get_decoded())
    assert key not in str(signing.loads(row.session_data, salt=SessionStore().key_salt))
    reader = Owner(site)
    reader.http.cookies.set("sessionid", row.session_key, domain=reader.http.base_url.host)
    assert reader.visit("/account/").path == "/accounts/login/"


def test_with_the_previous_key_all_but_devices_move_to_a_new_one(site, olive, ada, stored, endpoint, settings):
    change_key(settings, previous=[settings.SECRET_KEY])
    settings.PREVIOUS_SECRET_KEYS = []
    assert olive.visit(PAGE).path == "/accounts/login/"
    assert sign_in(site, olive, stored.recovery_codes[0])[1].path == "/"
    ada.ask("May I?")
    settle()
    assert [request.path for request in endpoint.received] == [f"/hook/{stored.values[0]}"]
    assert Source.objects.get().token == stored.token
    assert "the one that the server uses" in services.same_secret_key()


def test_without_it_each_secret_says_so_and_comes_back_with_it(site, olive, ada, stored, endpoint, settings, caplog):
    first_key = settings.SECRET_KEY
    change_key(settings)
    assert "Webhooks: 1. Sources: 1. Accounts with an authenticator app or recovery codes: 1." in caplog.text
    with pytest.raises(Fault, match="CHAPERONE_PREVIOUS_SECRET_KEY"):
        services.same_secret_key()
    browser, page = sign_in(site, olive, stored.recovery_codes[0])
    assert (page.status, "Your codes cannot be checked" in page.text) == (409, True)
    assert browser.visit("/account/").path == "/accounts/2fa/authenticate/"
    ada.ask("May I?")
    settle()
    assert (endpoint.received, "secret key has changed" in Channel.objects.get().error) == ([], True)
    sources.poll(stored.source.pk)
    assert "cannot be decrypted" in Source.objects.get().error
    for row in (Channel.objects.get(), Source.objects.get()):
        row.save()

    change_key(settings, previous=[first_key])
    assert sign_in(site, olive, stored.recovery_codes[0])[1].path == "/"
    assert (Source.objects.get().token, Channel.objects.get().secret) == (stored.token, stored.values[-2])


def test_if_the_key_is_lost_the_operator_lets_an_owner_in_again(site, olive, stored, settings):
    change_key(settings)
    call_command("reset_authenticator_app", olive.email.upper())
    browser, page = sign_in(site, olive)
    assert page.path == "/"
    assert "it cannot be decrypted. Remove it and add it again" in browser.visit(PAGE).text
    assert "Removed" in browser.press(PAGE, "Remove").text


@pytest.mark.one_database
def test_the_generated_key_is_a_previous_key_once_a_setting_overrides_it(tmp_path, monkeypatch):
    generated = environment.secret_key(tmp_path)
    assert environment.previous_secret_keys(tmp_path) == []
    monkeypatch.setenv("CHAPERONE_SECRET_KEY", secrets.token_urlsafe(50))
    assert environment.previous_secret_keys(tmp_path) == [generated]


def test_the_longest_address_of_a_source_fits(site):
    url = "http://127.0.0.1/?" + base64.urlsafe_b64encode(secrets.token_bytes(1485)).decode()
    assert sources.add(Shell(), "rss", url).pk == sources.add(Shell(), "rss", url).pk
