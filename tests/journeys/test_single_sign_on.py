import secrets
from urllib.parse import urlencode

import pytest

from tests.sources.providers import Answer, Provider
from tests.support.agents import Agent
from tests.support.owners import Owner

pytestmark = pytest.mark.one_database


class IdentityProvider(Provider):
    """It signs in whoever `person` says."""

    person = None

    def answer(self, asked):
        ends = {f"{name}_endpoint": f"{self.origin}/{name}" for name in ("authorization", "token", "userinfo")}
        if asked.path == "/authorization":
            back = urlencode({"code": "a-code", "state": asked.query["state"]})
            return Answer(status=302, headers={"Location": f"{asked.query['redirect_uri']}?{back}"})
        replies = {"/token": {"access_token": secrets.token_hex(8)}, "/userinfo": self.person}
        return Answer(replies.get(asked.path) or {"issuer": self.origin, **ends})


def test_people_sign_in_through_oidc_under_the_membership_rules(processes, start):
    provider = start(IdentityProvider)
    processes.serve(
        CHAPERONE_OIDC_URL=provider.origin,
        CHAPERONE_OIDC_CLIENT_ID="chaperone",
        CHAPERONE_OIDC_CLIENT_SECRET=secrets.token_hex(8),
        CHAPERONE_OIDC_NAME="Work",
    )

    def arrive(email, *, verified=True):
        provider.person, person = {"sub": email, "email": email, "email_verified": verified}, Owner(processes.url)
        return person, person.press("/accounts/login/", "Continue with Work")

    admin = Owner(processes.url).sign_up()
    processes.run("admin", admin.email)
    assert "has an account here already" in arrive(admin.email)[1].text
    admin.press("/console/rules/", "Save rules", sign_up="domain", domains="example.com")
    assert "Use an address at example.com" in arrive("noor@example.org")[1].text
    assert "did not give a confirmed" in arrive("noor@example.com", verified=False)[1].text
    assert (
        "cannot confirm"
        in Owner(processes.url)
        .press("/accounts/signup/", "Create account", email="noor@example.com", password1=admin.password)
        .text
    )

    member, home = arrive("Noor@example.com")
    assert (home.path, "Accept them" in home.buttons()) == ("/", False)
    agent = member.claim(Agent(processes.url).join())
    assert "Make a code" in arrive("Noor@example.com")[0].visit(f"/agents/{agent.handle}/keys/").buttons()
