import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agents import Agent, error
from tests.support.owners import Owner, held
from tests.support.samples import EMAIL, new_token
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_a_waiting_inbox_gets_its_answer(processes, stop):
    server = processes.serve()
    agent = Agent(processes.url).join()
    waiting = agent.signed("GET", "/inbox?wait=25")
    with ThreadPoolExecutor(2) as pool:
        # Of two copies one is refused at once, which shows that the other has arrived.
        copies = [pool.submit(agent.http.send, waiting) for _ in range(2)]
        eventually(lambda: any(copy.done() for copy in copies))
        server.send_signal(stop)
        assert sorted(error(copy.result()) for copy in copies) == ["200", "401 replayed_nonce"]
    assert server.wait(20) == 0
    assert "Traceback" not in processes.log


def test_no_file_keeps_a_secret_a_claim_code_or_erased_text(processes):
    processes.serve()
    owner, token = Owner(processes.url).sign_up(), new_token()
    ada, bob = (Agent(processes.url).join() for _ in range(2))
    owner.visit(ada.claim_url + "x")
    owner.claim(ada)
    assert ada.send(bob, token)["status"] == "blocked"
    assert error(ada.get(f"/search?q={token}")) == "422 secret_detected"
    sent = ada.send(bob, f"Write to {EMAIL}")
    assert processes.files_with(EMAIL)
    owner.press(held(sent), "Decline")
    assert [processes.files_with(text) for text in (token, ada.claim_url[-40:], EMAIL)] == [[], [], []]


def test_the_defaults_are_safe(processes):
    processes.serve()
    data = processes.folder / "data"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (data, data / "secret_key")] == [0o700, 0o600]
    assert "URLconf" not in Owner(processes.url).visit("/no-such-page/").text
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.2", processes.port)) != 0
    assert "Another server is using this database" in processes.run("serve", "--port", "0").stderr


def test_an_https_address_makes_links_cookies_and_origins_follow(processes):
    processes.serve(CHAPERONE_URL=" HTTPS://Agents.Example.org:443/ ")
    assert Agent(processes.url).register()["claim_url"].startswith("https://agents.example.org/claim/")
    person = Owner(processes.url)
    assert person.http.get("/").status_code == 400
    person.http.headers.update({"Host": "agents.example.org", "Origin": "https://agents.example.org"})
    page = person.visit("/accounts/signup/")
    assert "Secure" in page.response.headers["Set-Cookie"]
    assert page.response.headers["Strict-Transport-Security"]
    form = page.submission("Create account", email=person.email, password1=person.password)
    cookie = {"Cookie": page.response.headers["Set-Cookie"].split(";")[0]}
    assert person.http.post(form.url, data=form.data, headers=cookie, follow_redirects=False).status_code == 302


@pytest.mark.parametrize(
    ("arguments", "env", "complaint"),
    [
        (["serve", "--port", "99999"], {}, "Cannot listen"),
        (["serve", "--port", "0"], {"CHAPERONE_URL": "agents.example.org"}, "CHAPERONE_URL should look like"),
        (["serve", "--port", "0"], {"DATABASE_URL": "postgres://me:hush@127.0.0.1:1/x"}, "Cannot open the database"),
        (["serve", "--port", "0", "--workers", "2"], {}, "Without REDIS_URL"),
        (["serve", "--port", "0", "--workers", "2"], {"REDIS_URL": "redis://127.0.0.1:1"}, "needs PostgreSQL"),
        (["worker"], {}, "needs REDIS_URL"),
        (["manage", "runserver"], {}, "chaperone serve"),
    ],
)
def test_a_bad_start_says_why_in_one_line(processes, arguments, env, complaint):
    finished = processes.run(*arguments, **env)
    assert finished.returncode == 1
    (line,) = finished.stderr.splitlines()
    assert complaint in line
    assert "hush" not in line


def test_a_port_in_use_is_named(processes):
    with socket.create_server(("127.0.0.1", processes.port)):
        finished = processes.run("serve", "--port", str(processes.port))
    assert f"port {processes.port}: Address already in use" in finished.stderr
