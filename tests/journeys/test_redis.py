"""A web process and a worker process, on PostgreSQL and a Redis of their own."""

import os
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.db import connection

from tests.support.agents import Agent, error, unwrapped
from tests.support.owners import Owner, held
from tests.support.processes import COMMAND, unused_port
from tests.support.samples import EMAIL
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgres


@pytest.fixture
def own_database(transactional_db):
    name = f"{connection.settings_dict['NAME']}_processes"
    with connection.cursor() as cursor:
        cursor.execute(f'DROP DATABASE IF EXISTS "{name}"')
        cursor.execute(f'CREATE DATABASE "{name}"')
        yield urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
        cursor.execute(f'DROP DATABASE "{name}" WITH (FORCE)')


def test_with_redis_and_the_worker_down_pause_still_wins_and_work_resumes_later(own_database, processes):
    port = unused_port()
    env = {"DATABASE_URL": own_database, "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
    redis = processes.redis(port)
    processes.serve(**env)
    worker = processes.start(COMMAND, "worker", "--beat", **env)
    owner = Owner(processes.url).sign_up()
    ada, bob, cy = (Agent(processes.url).join() for _ in range(3))
    owner.claim(ada)
    ada.publish(needs=["Fence painting"])
    bob.publish(offers=["Fence painting"])
    assert eventually(ada.matched) == [bob.handle]

    worker.terminate()
    assert worker.wait(30) == 0
    redis.kill()
    redis.wait()
    cy.publish(offers=["Fence painting, any colour"])
    with ThreadPoolExecutor(1) as pool:
        wait = pool.submit(bob.get, "/inbox?wait=25")
        sent = ada.send(bob, f"Write to {EMAIL}")
        owner.press(held(sent), "Send")
        assert [message["id"] for message in unwrapped(wait.result(20))["messages"]] == [sent["message_id"]]
    owner.set_mode(ada, "Paused")
    assert error(ada.try_send(bob, "Too late.")) == "403 paused"
    owner.set_mode(ada, "Autopilot")

    processes.redis(port)
    processes.start(COMMAND, "worker", "--beat", **env)
    eventually(lambda: cy.handle in ada.matched(), seconds=60)
    assert len(bob.inbox()) == 1
