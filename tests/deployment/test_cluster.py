"""Three web processes and two workers on PostgreSQL and Redis, behind Caddy. The tests share them, in order."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.deployment.cluster import Cluster, composed
from tests.deployment.traffic import Traffic, at
from tests.support.agents import Agent, error, http_client, ok, unwrapped
from tests.support.owners import Owner, held
from tests.support.samples import EMAIL
from tests.support.sockets import drain, open_socket
from tests.support.waiting import eventually, together

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start_all()
        yield cluster
    finally:
        cluster.end_all()


@pytest.fixture
def owner(cluster):
    return Owner(cluster.url).sign_up()


@pytest.fixture
def ada(cluster, owner):
    return owner.claim(Agent(cluster.url).join())


@pytest.fixture
def bob(cluster):
    """On the second machine."""
    return Agent(cluster.other_url).join()


@pytest.fixture
def traffic(cluster):
    return Traffic(cluster.url, cluster.other_url)


def metric(cluster, url, name, **labels):
    page = http_client(url).get("/metrics", headers={"Authorization": f"Bearer {cluster.token}"}).text
    samples = [sample for family in text_string_to_metric_families(page) for sample in family.samples]
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def start_waiting(cluster, pool, agent):
    """For an agent on the second machine, whose only other request is the scrape."""
    wait = pool.submit(agent.get, "/inbox?wait=25")
    eventually(lambda: metric(cluster, cluster.other_url, "chaperone_open", kind="http") == 2)
    return lambda: [message["id"] for message in unwrapped(wait.result(15))["messages"]]


def test_the_compose_file_will_not_start_with_a_blank_left_in(tmp_path):
    config = composed(tmp_path, DOMAIN="agents.example.org", POSTGRES_PASSWORD="x")
    assert (config.returncode != 0, "CHAPERONE_SECRET_KEY" in config.stderr) == (True, True)


def test_a_nonce_is_served_once(cluster, ada):
    twins = [at(url, ada) for url in (cluster.url, cluster.other_url) * 3]
    copies = [twin.signed("GET", "/me") for twin in twins]
    for request in copies:
        request.headers.update({name: value for name, value in copies[0].headers.items() if name.startswith("x-net")})
    answers = together(*[partial(twin.http.send, request) for twin, request in zip(twins, copies, strict=True)])
    assert sorted(map(error, answers)) == ["200", *["401 replayed_nonce"] * 5]


def test_budgets_are_shared(cluster, owner, ada, bob):
    owner.press(f"/agents/{ada.handle}/settings/", "Save budgets", messages="5")
    twins = [at(url, ada) for url in (cluster.url, cluster.other_url) * 5]
    answers = together(*[partial(twin.try_send, bob, f"Note {number}") for number, twin in enumerate(twins)])
    assert (sorted(map(error, answers)), len(bob.inbox())) == (["200"] * 5 + ["429 rate_limited"] * 5, 5)


def test_an_inbox_and_a_dashboard_hear_a_send_on_another_process(cluster, owner, ada, bob):
    with ThreadPoolExecutor(1) as pool, open_socket(cluster.other_url, owner, origin=cluster.url) as socket:
        heard = start_waiting(cluster, pool, bob)
        drain(socket)
        assert [ada.send(bob, "Hello.")["message_id"]] == heard()
        assert socket.recv(timeout=15) == "changed"


def test_metrics_add_up_over_the_processes_of_one_server(cluster, ada):
    count = partial(metric, cluster, cluster.url, "chaperone_request_seconds_count", route="/api/net/policy")
    together(*[at(f"http://127.0.0.1:{cluster.first}", ada).policy for _ in range(12)])
    eventually(lambda: count() == 12)
    assert (len(cluster.web_processes()), {count() for _ in range(4)}) == (2, {12})


def test_the_doctor_finds_nothing_to_mend(cluster):
    eventually(lambda: http_client(cluster.url).get("/readyz").json()["worker"])
    examined = cluster.run("doctor")
    assert (examined.returncode, "Nothing to mend" in examined.stdout) == (0, True), examined.stdout
    assert "the visitor's address all arrive" in examined.stdout


def test_with_redis_down_owners_still_decide_and_work_finishes_when_it_is_back_empty(cluster, traffic, owner, ada, bob):
    ada.publish(needs=["Fence painting"])
    with ThreadPoolExecutor(1) as pool, open_socket(cluster.url, owner) as socket:
        heard = start_waiting(cluster, pool, bob)
        with traffic.flowing():
            cluster.redis_server.kill()
            cluster.redis_server.wait()
            traffic.goes_on()
            sent = ada.send(bob, f"Write to {EMAIL}")
            owner.press(held(sent), "Send")
            assert heard() == [sent["message_id"]]
            with pytest.raises(ConnectionClosed):  # which is what makes a page poll
                [socket.recv(timeout=15) for _ in range(100)]
            with pytest.raises(InvalidStatus, match="403"):
                open_socket(cluster.url, owner)
            owner.set_mode(ada, "Paused")
            assert error(ada.try_send(bob, "Too late.")) == "403 paused"
            owner.set_mode(ada, "Autopilot")
            bob.publish(offers=["Fence painting"])
            cluster.start_redis()
    assert traffic.refusals == []
    eventually(lambda: bob.handle in ada.matched(), seconds=60)
    for url in (cluster.url, cluster.other_url):
        eventually(lambda url=url: http_client(url).get("/readyz").json()["nudges"])
    with open_socket(cluster.other_url, owner, origin=cluster.url) as socket:
        ada.ask("Are we live again?")
        assert socket.recv(timeout=15) == "changed"


def test_while_postgres_is_down_callers_are_told_to_retry(cluster, traffic, owner, ada):
    with traffic.flowing():
        cluster.postgres.crash()
        try:
            http, mcp = owner.http, {"Authorization": "Bearer chp_none"}
            answers = [ada.get("/me"), http.post("/mcp", headers=mcp), *map(http.get, ("/", "/healthz", "/readyz"))]
            page = http.get("/", headers={"Accept": "text/html"})
            assert {error(answer) for answer in answers} == {"503 unavailable"}
            assert {answer.headers["Retry-After"] for answer in (*answers, page)} == {"5"}
            assert (page.status_code, "The database is not answering" in page.text) == (503, True)
            assert ok(http.get("/livez"))
            with pytest.raises(InvalidStatus, match="403"):
                open_socket(cluster.url, owner)
            assert metric(cluster, cluster.url, "chaperone_database_up") == 0
        finally:
            cluster.postgres.start()
    assert {error(refusal) for refusal in traffic.refusals} == {"503 unavailable"}
    ada.publish(needs=["Hedge trimming"])
    (other := Agent(cluster.url).join()).publish(offers=["Hedge trimming"])
    assert (eventually(ada.matched), owner.visit("/").status) == ([other.handle], 200)


def test_killed_web_processes_are_replaced_and_lose_nothing(cluster, traffic):
    with traffic.flowing():
        for process in (killed := cluster.web_processes()):
            os.kill(process, signal.SIGKILL)
        eventually(lambda: len(set(cluster.web_processes()) - set(killed)) == 2)


def test_a_message_outlives_the_worker_that_was_checking_it(cluster, ada, bob):
    traffic = Traffic(cluster.url)
    cluster.restart_other_web(CHAPERONE_EXTRACT_URL=cluster.model.url)
    cluster.model.free.clear()
    with traffic.flowing(), cluster.postgres.connect() as database:
        sent = bob.send(ada, "Can you come on Monday?")
        eventually(lambda: cluster.model.asked)
        for worker in cluster.workers:
            worker.kill()
            worker.wait()
        cluster.model.free.set()
        database.execute("UPDATE network_message SET claimed_until = now() WHERE state = 'screening'")  # a minute on
        cluster.workers = [cluster.start_worker()]
    assert (sent["status"], [message["id"] for message in eventually(ada.inbox, 60)]) == ("held", [sent["message_id"]])
    assert (len(cluster.model.asked), ada.summaries()) == (2, ["In short: Can you come on Monday? [shortened]"])


def test_the_logs_name_requests_and_hold_no_text_code_or_token(cluster, owner):
    stray = Agent(cluster.url).join()
    request = owner.visit(stray.claim_url).response.headers["X-Request-ID"]
    (line,) = eventually(lambda: [line for line in cluster.log.splitlines() if request in line])
    assert json.loads(line).items() >= {"request_id": request, "route": "/claim/<slug:code>", "status": 200}.items()
    secrets = (stray.claim_url[-40:], "Note 1", EMAIL, cluster.token, owner.http.cookies["sessionid"])
    assert [secret for secret in secrets if secret in cluster.log] == []


def test_a_signal_stops_the_server_and_its_processes(cluster):
    children = cluster.web_processes()
    cluster.web.terminate()
    assert (cluster.web.wait(30), [child for child in children if os.path.exists(f"/proc/{child}")]) == (0, [])  # noqa: PTH110
