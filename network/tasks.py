"""Celery's entry points. A task takes an id at most, and calls an action."""

from typing import Any

from celery import shared_task
from celery.signals import task_success

from network.actions.alerts import queueing, sending
from network.actions.discovery import embedding_download, matching, sources
from network.actions.federation import directory, worker
from network.actions.hosted import runs
from network.actions.maintenance import isolation, periodic
from network.actions.messaging import llm_review
from network.actions.moderation import signup_invitations
from network.actions.wallet import balances, confirmation


@task_success.connect
def note_finished(sender: Any, **_: object) -> None:
    periodic.note_finished(sender.name.rpartition(".")[2])


@shared_task
def match_card(card_id: int) -> None:
    matching.match_card(card_id)


@shared_task
def prepare_model() -> None:
    embedding_download.fetcher.prepare()


@shared_task
def poll_sources() -> None:
    sources.dispatch_due()


@shared_task
def poll_source(source_id: int) -> None:
    sources.poll_if_due(source_id)


@shared_task
def check_texts() -> None:
    llm_review.check_what_waits()


@shared_task
def run_hosted_agents() -> None:
    runs.run_those_due()


@shared_task
def send_invitations() -> None:
    signup_invitations.email_those_due()


@shared_task
def call_peers(peer_id: int | None = None) -> None:
    worker.wake(peer_id)


@shared_task
def greet_peers() -> None:
    worker.start_up()


@shared_task
def share_cards() -> None:
    directory.refresh()


@shared_task
def sweep() -> None:
    periodic.sweep()


@shared_task
def send_alerts() -> None:
    isolation.run_steps({"Queueing alerts": queueing.queue_due, "Sending alerts": sending.send_due})


@shared_task
def watch_chain() -> None:
    confirmation.watch()


@shared_task
def read_balance(agent_id: int) -> None:
    balances.refresh(agent_id)


@shared_task
def prune() -> None:
    periodic.prune()
