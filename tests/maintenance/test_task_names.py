"""A task that waits in the broker during an upgrade is found by its name, and called with its old arguments."""

from inspect import signature

import pytest
from celery import current_app

import network.tasks  # noqa: F401

pytestmark = pytest.mark.one_database
RELEASED = {
    "check_texts": [],
    "match_card": ["card_id"],
    "poll_source": ["source_id"],
    "poll_sources": [],
    "prepare_model": [],
    "prune": [],
    "read_balance": ["agent_id"],
    "send_alerts": [],
    "sweep": [],
    "watch_chain": [],
}


def test_every_released_task_keeps_its_name_and_arguments():
    tasks = {name: current_app.tasks[f"network.tasks.{name}"] for name in RELEASED}
    assert {name: list(signature(task.run).parameters) for name, task in tasks.items()} == RELEASED
