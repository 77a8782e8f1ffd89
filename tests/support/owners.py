"""A person with a browser that runs no JavaScript."""

import secrets
from dataclasses import dataclass, replace

from bs4 import BeautifulSoup

from tests.support.agents import http_client


def held(sent):
    return f"/held/{sent['message_id']}/"


@dataclass(frozen=True)
class Submission:
    """What pressing a button would post. Kept, it is a tab that was left open."""

    url: str
    data: dict


class Page:
    def __init__(self, response):
        assert response.status_code < 500, response.text
        self.response, self.status, self.path = response, response.status_code, response.url.path
        self.soup = BeautifulSoup(response.text, "html.parser")
        self.main = self.soup.find("main") or self.soup
        self.text = " ".join(self.main.get_text().split())

    def buttons(self):
        return {button.get_text(strip=True): button for button in reversed(self.main.find_all("button"))}

    def links(self):
        return [link["href"] for link in self.main.find_all("a")]

    def submission(self, label, **typed):
        button = self.buttons()[label]
        form = self.soup.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        data = {box["name"]: box.get_text()[1:].replace("\n", "\r\n") for box in form.find_all("textarea")}
        for field in form.find_all("input"):
            if field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
                name, value = field["name"], field.get("value", "")
                data[name] = [*data.get(name, []), value] if len(form.find_all(attrs={"name": name})) > 1 else value
        if button.has_attr("name"):
            data[button["name"]] = button.get("value", "")
        return Submission(form.get("action", self.path), data | typed)


class Owner:
    def __init__(self, url):
        self.email, self.password = f"{secrets.token_hex(4)}@example.org", secrets.token_urlsafe(16)
        self.http = http_client(url, follow_redirects=True, headers={"Origin": url})

    def visit(self, url):
        return Page(self.http.get(url))

    def submit(self, submission):
        return Page(self.http.post(submission.url, data=submission.data))

    def prepare(self, url, label, /, **typed):
        return self.visit(url).submission(label, **typed)

    def press(self, url, label, /, **typed):
        return self.submit(self.prepare(url, label, **typed))

    def forge(self, submission):
        """Posts someone else's form with a CSRF token that is good for this browser."""
        if "csrftoken" not in self.http.cookies:
            self.visit("/account/")  # or the sign-in page, which has a form too
        return self.submit(
            replace(submission, data=submission.data | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]})
        )

    def sign_up(self):
        assert self.press("/accounts/signup/", "Create account", email=self.email, password1=self.password).path == "/"
        return self

    def claim(self, agent):
        assert self.press(agent.claim_url, "Claim agent").path == f"/agents/{agent.handle}/"
        return agent

    def set_mode(self, agent, label):
        return self.press(f"/agents/{agent.handle}/", label)

    def try_rules(self, agent, **answers):
        return self.press(f"/agents/{agent.handle}/rules/", "Save rules", **answers)

    def set_rules(self, agent, **answers):
        page = self.try_rules(agent, **answers)
        assert page.status == 200, page.text
        return page

    def grant(self, agent, contact, *kinds):
        return self.press(f"/agents/{agent.handle}/contacts/{contact.handle}/", "Save", kinds=list(kinds))

    def trust(self, agent, contact, *, trusted=True):
        page = f"/agents/{agent.handle}/contacts/{contact.handle}/"
        return self.press(page, "Save", trusted="on" if trusted else "")

    def write(self, agent, thread_id, text, files=()):
        """Sends a message as the owner. `files` are pairs of a name and bytes."""
        form = self.prepare(f"/agents/{agent.handle}/conversations/{thread_id}/", "Send as owner", text=text)
        return Page(self.http.post(form.url, data=form.data, files=[("attached", file) for file in files]))

    def confirm_password(self):
        self.press("/accounts/reauthenticate/", "Confirm", password=self.password)
        return self

    def invite(self, agent, person, role):
        """Returns the link."""
        page = self.press(f"/agents/{agent.handle}/settings/", "Invite", email=person.email, role=role)
        return page.main.select(".command code")[-1].get_text()

    def make_token(self, agent, name="A server"):
        page = self.press(f"/agents/{agent.handle}/connections/token/", "Make token", name=name)
        return page.main.find(id="token").get_text()

    def waiting(self):
        """The addresses of the items in Needs you."""
        return [row["href"] for row in self.visit("/").main.select("#queue-rows .row")]
