"""A database that lasts as long as one benchmark. It is PostgreSQL's if DATABASE_URL is set."""

import os
from contextlib import contextmanager

import django

MODEL = "Xenova/all-MiniLM-L6-v2"


@contextmanager
def throwaway(model=""):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.conf import settings
    from django.test.utils import setup_databases, teardown_databases

    from network import nudges
    from network.matching import embedding

    if model and embedding.load(model) is None:
        embedding.download(model, lambda percent: None)
    settings.EMBEDDING_MODEL, settings.LIMIT_SCALE = model, 1000
    nudges.run_task = lambda *_: None  # no worker runs: a benchmark does that work itself
    databases = setup_databases(verbosity=0, interactive=False)
    try:
        yield
    finally:
        teardown_databases(databases, verbosity=0)


def new_agent(**card):
    from network.actions import agents, cards
    from network.actors import AgentActor
    from network.protocol.requests import CardChange
    from network.transactions import write

    with write():
        agent = agents.create(None, "0" * 32)
    cards.change(AgentActor(agent), CardChange(visibility="published", tos=True, **card))
    agent.refresh_from_db()
    return AgentActor(agent)
