"""Celery's entry points. A task takes an id at most, and calls an action."""

from typing import Any

from celery import shared_task
from celery.signals import task_success

from network.actions import checking, isolation, matching, model, sources, upkeep
from network.actions.alerts import queueing, sending
from network.actions.wallet import balances, confirming


@task_success.connect
def note_finished(sender: Any, **_: object) -> None:
    upkeep.note_finished(sender.name.rpartition(".")[2])


@shared_task
def match_card(card_id: int) -> None:
    matching.match_card(card_id)


@shared_task
def prepare_model() -> None:
    model.fetcher.prepare()


@shared_task
def poll_sources() -> None:
    sources.dispatch_due()


@shared_task
def poll_source(source_id: int) -> None:
    sources.poll_if_due(source_id)


@shared_task
def check_texts() -> None:
    checking.check_what_waits()


@shared_task
def sweep() -> None:
    upkeep.sweep()


@shared_task
def send_alerts() -> None:
    isolation.run_steps({"Queueing alerts": queueing.queue_due, "Sending alerts": sending.send_due})


@shared_task
def watch_chain() -> None:
    confirming.watch()


@shared_task
def read_balance(agent_id: int) -> None:
    balances.refresh(agent_id)


@shared_task
def prune() -> None:
    upkeep.prune()
