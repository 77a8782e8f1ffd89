import pytest

from tests.alerts.support import PAGE, add_webhook, settle
from tests.support.owners import Submission

pytestmark = pytest.mark.one_database


def field_error(page):
    return page.main.select_one("#id_address_error").get_text()


def test_a_refused_address_is_kept_and_its_field_named(olive, endpoint):
    port = endpoint.server_port
    for typed, problem in {
        "": "Enter the webhook address.",
        '"><b>not an address': "The webhook address should be in plain ASCII, with no spaces.",
        endpoint.url: "The webhook address should start with https://.",
        f"https://127.0.0.1:{port}/": "The webhook address leads to a private network",
        f"https://localhost:{port}/": "The webhook address leads to a private network",
        f"https://[::ffff:127.0.0.1]:{port}/": "The webhook address leads to a private network",
    }.items():
        page = add_webhook(olive, typed)
        assert problem in field_error(page)
        assert page.main.select_one("#id_address[aria-invalid]").get("value", "") == typed
    assert "Remove" not in page.buttons()
    assert endpoint.connections == 0


def test_the_address_is_checked_again_at_each_send(olive, endpoint, settings, private_allowed):
    add_webhook(olive, endpoint.url.replace("http", "https"))
    settings.ALLOW_PRIVATE_ALERTS = False
    olive.press(PAGE, "Send a test")
    settle()
    assert "The address leads to a private network" in olive.visit(PAGE).text
    assert endpoint.connections == 0


def test_three_different_webhooks_fit(olive, hook):
    assert "already on your list" in field_error(add_webhook(olive, hook.url))
    for number in (2, 3):
        add_webhook(olive, f"{hook.url}/{number}")
    page = add_webhook(olive, f"{hook.url}/4")
    assert "you can have 3 webhooks" in field_error(page)
    assert len({secret.get_text() for secret in page.main.select("details code")}) == 3


def test_tests_and_additions_have_budgets(olive, hook, settings):
    settings.LIMIT_SCALE = 0.01
    assert "Nothing sent yet." in olive.visit(PAGE).text
    olive.press(PAGE, "Send a test")
    settle()
    page = olive.press(PAGE, "Send a test")
    settle()
    assert "the limit is 1 test alerts an hour" in page.text
    assert page.main.select_one(".meta .label").get_text() == "Sent"
    assert [request.data["title"] for request in hook.received] == ["This is a test alert"]
    assert "the limit is" in field_error(add_webhook(olive, f"{hook.url}/2"))


@pytest.mark.parametrize("button", ["Send a test", "Remove"])
def test_nobody_else_can_see_or_use_a_channel(olive, pat, visitor, hook, button):
    form = olive.prepare(PAGE, button)
    assert visitor.visit(PAGE).path == visitor.forge(form).path == "/accounts/login/"
    assert hook.url not in pat.visit(PAGE).response.text
    assert pat.forge(form).status == 404
    assert olive.submit(Submission(form.url, form.data | {"csrfmiddlewaretoken": ""})).status == 403
    assert olive.submit(Submission(form.url, form.data | {"do": "other"})).status == 400
    settle()
    assert hook.url in olive.visit(PAGE).text
    assert hook.received == []


def test_the_manifest_and_the_service_worker_are_the_same_for_everyone(visitor, olive):
    address = visitor.visit("/").soup.find("link", rel="manifest")["href"]
    for url, content_type in {address: "application/manifest+json", "/sw.js": "text/javascript"}.items():
        response = visitor.http.get(url)
        assert (response.headers["Content-Type"], response.text) == (content_type, olive.http.get(url).text)
    icons = visitor.http.get(address).json()["icons"]
    assert {visitor.http.get(icon["src"]).headers["Content-Type"] for icon in icons} == {"image/png"}
