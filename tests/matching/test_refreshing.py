"""What happens to cards, posts, memories and owners' marks when the model changes."""

import math

import numpy as np
import pytest
from celery.worker import state as worker_state

from network.actions.discovery import match_reviews, refreshing, sources
from network.actions.discovery.embedding_download import Fetcher
from network.actions.maintenance import periodic
from network.actors import OwnerActor, Shell
from network.models import Card, CardLine, Dismissal, ExternalPost, ExternalPostLine, Match, Membership, Memory
from network.queries import embeddings, index
from tests.sources.providers import Mastodon
from tests.support.agents import ok
from tests.support.waiting import eventually

WITH_VECTORS = (CardLine, ExternalPostLine, Dismissal, Memory)


def as_an_earlier_release_left_it():
    eventually(lambda: not Card.objects.exclude(match_due_at=None).exists())
    for model in WITH_VECTORS:
        model.objects.update(vector=np.full(384, 384**-0.5, np.float32).tobytes(), embedded_with="an/older-model")
    for model in (Card, ExternalPost):
        model.objects.update(matched_with="")
    index.forget()


def mark(state, reason="", **which):
    match = Match.objects.get(agent__handle="ada", **which)
    owner = OwnerActor(Membership.objects.get(agent=match.agent).user)
    match_reviews.mark(owner, "ada", match.public_id, state, reason)


def marks():
    return set(Match.objects.exclude(state="new").values_list("public_id", "state"))


@pytest.fixture
def marked(start, ada, bob, stray, new_agent):
    """Ada has saved bob and a post, and dismissed stray. By words she has not found the plumber, and has the coder."""
    bob.publish(offers=["Oak staircase repair"])
    stray.publish(offers=["Tax returns"])
    new_agent("plumber").join().publish(offers=["Plumbing repairs"])
    new_agent("coder").join().publish(offers=["Code review"])
    ada.publish(
        needs=["Staircase repair", "Tax returns", "Fix my leaking sink", "Contract review"], offers=["Logo design"]
    )
    (provider := start(Mastodon)).add("We are looking for a freelancer to do logo design for our bakery.")
    sweeps = worker_state.total_count["network.tasks.sweep"]
    sources.poll(sources.add(Shell(), provider.kind, provider.url).pk)
    # The poll queues a sweep. One that was still running would make a test's own sweep skip its matching.
    eventually(lambda: worker_state.total_count["network.tasks.sweep"] > sweeps and not worker_state.active_requests)
    periodic.match_what_is_due()
    eventually(lambda: Match.objects.filter(agent__handle="ada").count() == 4)
    ok(ada.post("/memories", content="The bakery pays its invoices late.", type="pattern"))
    mark("saved", other__handle="bob")
    mark("won", other=None)
    mark("dismissed", "wrong_work", other__handle="stray")
    return marks()


def handles(agent):
    return {match["agent"]["handle"] for match in agent.matches() if "agent" in match}


def test_an_upgrade_embeds_everything_again_shows_progress_and_keeps_marks(marked, olive, ada, settings, model_name):
    as_an_earlier_release_left_it()
    settings.EMBEDDING_MODEL = model_name
    refreshing.refresh(deadline=0)
    assert "being read again with a new matching model: 0%" in olive.visit("/agents/ada/matches/").text
    assert handles(ada) == {"bob", "coder"}  # the old matches stay meanwhile
    refreshing.refresh(deadline=math.inf)
    assert (handles(ada), marks(), len(marked)) == ({"bob", "plumber"}, marked, 3)
    assert all(set(model.objects.values_list("embedded_with")) == {(embeddings.version(),)} for model in WITH_VECTORS)
    assert not Match.objects.filter(own_line=None).exists()
    assert bytes(Dismissal.objects.get().vector) == bytes(Dismissal.objects.get().match.their_line.vector)
    assert "being read again" not in olive.visit("/agents/ada/matches/").text


def test_a_card_that_changes_during_an_upgrade_keeps_its_matches(marked, ada, settings, model_name):
    as_an_earlier_release_left_it()
    settings.EMBEDDING_MODEL = model_name
    ada.publish(headline="A landlord who draws")
    eventually(lambda: not Card.objects.exclude(match_due_at=None).exists())
    assert ("bob" in handles(ada), marks()) == (True, marked)
    assert not Match.objects.filter(own_line=None).exists()


def test_cards_from_before_the_model_arrived_are_matched_again(marked, ada, settings, model_name):
    settings.EMBEDDING_MODEL = model_name
    Fetcher().prepare()
    eventually(lambda: handles(ada) == {"bob", "plumber"} and embeddings.status().state == "ready")


def test_scores_from_a_model_without_calibration_are_replaced(marked, ada, settings):
    as_an_earlier_release_left_it()
    Match.objects.update(fit=0.999, score=0.999)
    settings.EMBEDDING_MODEL = "intfloat/e5-small-v2"
    periodic.sweep()
    assert (Match.objects.filter(agent__handle="coder", fit=0.999).exists(), marks()) == (False, marked)
