"""The cast of the browser tests, on a server process that each module shares. `owner` owns `mine`."""

import pytest

from tests.support.agents import Agent
from tests.support.browsing import DESKTOP, PHONE_SCREEN
from tests.support.owners import Owner
from tests.support.processes import Processes


@pytest.fixture(scope="module")
def server_settings():
    return {}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory, server_settings):
    processes = Processes(tmp_path_factory.mktemp("browser"))
    processes.serve(**{"CHAPERONE_LIMIT_SCALE": "10"} | server_settings)
    yield processes
    processes.end_all()


@pytest.fixture(scope="module")
def url(server):
    return server.url


@pytest.fixture
def page(browser, url):
    """It fails the test if a script breaks or the content security policy stops anything."""
    context, faults = browser.new_context(base_url=url, viewport=DESKTOP, timezone_id="Asia/Tokyo"), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def owner(page, url):
    """Signed in both in the browser and outside it."""
    owner = Owner(url).sign_up()
    page.context.add_cookies([{"name": "sessionid", "value": owner.http.cookies["sessionid"], "url": url}])
    return owner


@pytest.fixture
def mine(owner, url):
    return owner.claim(Agent(url).join())


@pytest.fixture
def theirs(url):
    return Agent(url).join()


@pytest.fixture(params=[PHONE_SCREEN, DESKTOP], ids=["phone", "desktop"])
def both_widths(page, request):
    page.set_viewport_size(request.param)
