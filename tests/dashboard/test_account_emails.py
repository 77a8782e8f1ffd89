"""The emails about an account, and the pages that speak of them."""

import re
from smtplib import SMTPException

import pytest
from django.core import mail
from django.core.mail.backends.locmem import EmailBackend
from django.template.loader import render_to_string
from django.utils import timezone

from tests.support.owners import Owner

pytestmark = pytest.mark.one_database

RESET = "/accounts/password/reset/"


@pytest.fixture
def outbox(site, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    settings.EMAIL_ENABLED = settings.ACCOUNT_EMAIL_NOTIFICATIONS = True
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    settings.ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = True
    mail.outbox = []
    return mail.outbox


def sign_up(person, email=None):
    return person.press("/accounts/signup/", "Create account", email=email or person.email, password1=person.password)


def test_they_are_in_the_products_own_words(site, outbox, olive, visitor):
    sign_up(Owner(site))
    sign_up(Owner(site), olive.email)
    for address in (visitor.email, olive.email):
        visitor.press(RESET, "Send the link", email=address)
    link = re.search(r"\S+/key/\S+", outbox[-1].body)[0]
    visitor.press(link, "Change Password", password1=visitor.password, password2=visitor.password)
    assert [email.subject.removeprefix("Chaperone: ") for email in outbox] == [
        "confirm your email address",
        "you have an account already",
        "no account has this address",
        "choose a new password",
        "your password was reset",
    ]
    assert all(email.body.endswith(f"Sent by the Chaperone server at {site}") for email in outbox)
    assert "It has been used" in Owner(site).visit(link).text
    assert "not copied in full" in Owner(site).visit(f"{link[:-5]}/").text


def test_a_second_factors_emails_say_what_to_do():
    for change in (
        "totp_activated",
        "totp_deactivated",
        "recovery_codes_generated",
        "webauthn_added",
        "webauthn_removed",
    ):
        body = render_to_string(
            f"mfa/email/{change}_message.txt", {"timestamp": timezone.now(), "public_url": "https://a.example"}
        )
        assert f"Choose a new password at https://a.example{RESET}" in body


def test_an_email_that_failed_is_never_said_to_be_on_its_way(site, outbox, monkeypatch):
    def refuse(*_):
        raise SMTPException

    monkeypatch.setattr(EmailBackend, "send_messages", refuse)
    person = Owner(site)
    for page in (sign_up(person), Owner(site).press(RESET, "Send the link", email=person.email)):
        assert "could not be sent" in page.text
        assert not re.search("on its way|we sent|to arrive|Check your email", page.text)
