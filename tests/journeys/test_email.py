import email
import re

import pytest
from aiosmtpd.controller import Controller

from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.processes import unused_port

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content).get_payload(decode=True).decode())
        return "250 OK"


def test_with_email_an_owner_confirms_before_claiming_and_can_reset_a_password(processes):
    mailbox, port = Mailbox(), unused_port()
    processes.serve(EMAIL_URL=f"smtp://127.0.0.1:{port}")
    agent, owner = Agent(processes.url).join(), Owner(processes.url)
    early = Owner(processes.url)
    page = early.press("/accounts/signup/", "Create account", email=early.email, password1=early.password)
    assert "could not be sent" in page.text

    smtp = Controller(mailbox, hostname="127.0.0.1", port=port)
    smtp.start()
    try:
        sign_up = next(link for link in owner.visit(agent.claim_url).links() if "signup" in link)
        page = owner.press(sign_up, "Create account", email=owner.email, password1=owner.password)
        assert "Claim agent" not in owner.visit(agent.claim_url).buttons()
        code = re.search(r"^[A-Z0-9-]{6,}\s*$", mailbox[0], re.MULTILINE)[0].strip()
        page = owner.submit(page.submission("Confirm", code=code))
        assert owner.submit(page.submission("Claim agent")).path == f"/agents/{agent.handle}/"

        forgetful = Owner(processes.url)
        forgetful.press("/accounts/password/reset/", "Send the link", email=owner.email)
        link = re.search(rf"{processes.url}\S+", mailbox[1])[0]
        forgetful.press(link, "Change Password", password1=forgetful.password, password2=forgetful.password)
        assert (
            forgetful.press("/accounts/login/", "Sign in", login=owner.email, password=forgetful.password).path == "/"
        )
    finally:
        smtp.stop()
