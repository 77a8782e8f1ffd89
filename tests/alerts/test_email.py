import email
import email.policy

import pytest
from aiosmtpd.controller import Controller

from tests.alerts.support import PAGE, settle, skip_the_wait
from tests.support.owners import held
from tests.support.processes import unused_port
from tests.support.samples import EMAIL

pytestmark = pytest.mark.one_database


class Mailbox(list):
    reply = "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.reply


@pytest.fixture
def mailbox(settings, site):
    mailbox, port = Mailbox(), unused_port()
    smtp = Controller(mailbox, hostname="127.0.0.1", port=port)
    smtp.start()
    settings.EMAIL_ENABLED, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    yield mailbox
    smtp.stop()


def test_email_is_on_from_the_start_and_links_to_each_item(site, olive, ada, bob, mailbox):
    first = ada.send(bob, f"Write to {EMAIL}")
    settle()
    later = [ada.send(bob, f"Or {word} to {EMAIL}") for word in ("reply", "talk")]
    skip_the_wait()
    single, merged = mailbox
    assert (single["To"], single["Subject"]) == (olive.email, "Chaperone: A message from ada waits for your approval")
    assert site + held(first) in single.get_content()
    assert site + PAGE in single.get_content()
    assert merged["Subject"] == "Chaperone: 2 items need you"
    assert all(site + held(sent) in merged.get_content() for sent in later)
    assert EMAIL not in single.get_content() + merged.get_content()


def test_turning_email_off_stops_even_what_was_queued(olive, ada, mailbox):
    for question in ("First?", "Second?"):
        ada.ask(question)
        settle()
    olive.press(PAGE, "Turn off email")
    ada.ask("Third?")
    skip_the_wait()
    olive.press(PAGE, "Turn on email")
    olive.press(PAGE, "Send a test")
    skip_the_wait()
    assert [mail["Subject"] for mail in mailbox[1:]] == ["Chaperone: This is a test alert"]


def test_a_refusal_by_the_mail_server_is_shown_and_retried(olive, ada, mailbox):
    mailbox.reply = "451 Try later"
    ada.ask("Anyone there?")
    settle()
    assert "The mail server did not take it." in olive.visit(PAGE).text
    mailbox.reply = "250 OK"
    skip_the_wait()
    refused, taken = mailbox
    assert refused["Message-ID"] == taken["Message-ID"]


def test_without_a_mail_server_the_page_says_so(olive):
    page = olive.visit(PAGE)
    assert "This server sends no email." in page.text
    assert "Send a test" not in page.buttons()
