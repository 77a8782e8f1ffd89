"""Celery's entry points. A task takes an id at most, and calls an action."""

from celery import shared_task

from network.actions import matching, model, upkeep
from network.actions.alerts import queueing, sending


@shared_task
def match_card(card_id: int) -> None:
    matching.match_card(card_id)


@shared_task
def prepare_model() -> None:
    model.fetcher.prepare()


@shared_task
def sweep() -> None:
    upkeep.sweep()


@shared_task
def send_alerts() -> None:
    queueing.queue_due()
    sending.send_due()


@shared_task
def prune() -> None:
    upkeep.prune()
