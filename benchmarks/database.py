"""A database that lasts as long as one benchmark. It is PostgreSQL's if DATABASE_URL is set."""

import gc
import json
import os
from contextlib import contextmanager

import django
from nacl.signing import SigningKey

from network.matching import embedding, model_files
from network.protocol import calls, signing

MODEL = model_files.NAME


def download_model():
    if embedding.load(MODEL) is None:
        model_files.download(lambda percent: None)
    return embedding.load(MODEL)


@contextmanager
def throwaway(model=""):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.conf import settings
    from django.test.utils import setup_databases, teardown_databases

    from chaperone.cli import OBJECTS_PER_COLLECTION
    from network.realtime import notify

    gc.set_threshold(OBJECTS_PER_COLLECTION)  # as the server does
    if model == MODEL:
        download_model()
    settings.EMBEDDING_MODEL, settings.LIMIT_SCALE = model, 1000
    notify.run_task = lambda *_: None  # no worker runs: a benchmark does that work itself
    databases = setup_databases(verbosity=0, interactive=False)
    try:
        yield
    finally:
        teardown_databases(databases, verbosity=0)


def new_agent(**card):
    from network.actions.agents import cards, registration
    from network.actors import AgentActor
    from network.db.transactions import write
    from network.protocol.requests import CardChange

    with write():
        agent = registration.create(None, "0" * 32)
    cards.change(AgentActor(agent), CardChange(visibility="published", tos=True, **card))
    agent.refresh_from_db()
    return AgentActor(agent)


class Caller:
    """An agent with an owner. Its signed requests go straight to the protocol's views, with no socket between."""

    def __init__(self):
        from network.actions.agents import claims
        from network.actors import OwnerActor
        from network.models import User

        self._key, self._id = SigningKey.generate(), signing.NEW_AGENT
        me = self("POST", "/register", pubkey=signing.encode(bytes(self._key.verify_key)), tos=True)
        self._id, self.handle = me["agent_id"], me["handle"]
        self.owner = OwnerActor(User.objects.create_user(f"{self.handle}@example.org", None))
        claims.claim(self.owner, me["claim_url"].rpartition("/")[2])

    def __call__(self, method, route, **fields):
        response = self.answer(method, route, **fields)
        assert response.status_code == 200, response.content
        return json.loads(response.content)

    def answer(self, method, route, **fields):
        from network.api.exchange import Exchange

        target, body = calls.encode(method, route, fields)
        path, _, query = target.partition("?")
        signed = signing.sign(self._key, self._id, method, target, body)
        headers = [(name.lower().encode(), value.encode()) for name, value in signed.items()]
        scope = {"type": "http", "method": method, "path": path, "raw_path": path.encode(), "headers": headers}
        return Exchange(scope | {"query_string": query.encode()}, body).respond()[0]
