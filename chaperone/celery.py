"""The Celery application. A task only hints that work is due: if one is lost, `sweep` finds the work in the rows."""

import threading
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from celery import Celery, beat
from celery.schedules import schedule
from celery.signals import setup_logging, task_prerun, worker_ready
from django.conf import settings

from network.tracing import request_id

# A download, the sweep, the extraction model, invitations, two sources and two hosted agents can take eight.
WORKER_THREADS = 10
SCHEDULE = {"sweep": 15, "send_alerts": 15, "check_texts": 15, "prepare_model": 30, "poll_sources": 30, "prune": 600}
SCHEDULE |= {"send_invitations": 60}
SCHEDULE |= {"run_hosted_agents": 5} if settings.AGENT_URL else {}
SCHEDULE |= {"watch_chain": 15} if settings.WALLET else {}


class _ForwardClock:
    """A clock for beat that never goes back, since setting the wall clock back would stall beat for as long."""

    def __init__(self) -> None:
        self._now, self._monotonic = datetime.now(UTC), time.monotonic()

    def __call__(self) -> datetime:
        earlier, self._monotonic = self._monotonic, time.monotonic()
        self._now += timedelta(seconds=max(self._monotonic - earlier, 0))  # libfaketime and faulty hosts step back
        return self._now


_beat_clock = _ForwardClock()

app = Celery("chaperone", include=["network.tasks"])
app.set_default()
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost",
    broker_transport_options={"socket_connect_timeout": 2} if settings.REDIS_URL else {"polling_interval": 0.05},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_pool="threads",
    worker_concurrency=WORKER_THREADS,
    # Without Redis's event loop, a worker that has reached its prefetch limit idles for two seconds.
    worker_prefetch_multiplier=4 if settings.REDIS_URL else 0,
    worker_enable_remote_control=False,
    beat_scheduler="celery.beat:Scheduler",  # keeps no state file: every periodic task is safe to run at any time
    beat_max_loop_interval=1,
    beat_schedule={
        name: {
            "task": f"network.tasks.{name}",
            "schedule": schedule(seconds, nowfun=_beat_clock),
            "options": {"expires": seconds},
        }
        for name, seconds in SCHEDULE.items()
    },
)


@setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """Do nothing. Having a receiver stops Celery from replacing Django's log handlers, which mask secrets."""


@task_prerun.connect
def name_the_task_in_logs(task: Any, task_id: str, **_: object) -> None:
    request_id.set(f"{task.name.rpartition('.')[2]}-{task_id[:8]}")


@worker_ready.connect
def catch_up(**_: object) -> None:
    """Send the tasks that pick up the work which was left while no worker ran."""
    for name in ("greet_peers", "prepare_model", "sweep", "check_texts"):
        app.send_task(f"network.tasks.{name}")


def run_worker(*, with_beat: bool) -> None:
    if with_beat:
        start_beat()
    app.worker_main(["--quiet", "worker", "--without-mingle", "--without-gossip", "--without-heartbeat"])


def new_beat() -> beat.Service:
    return beat.Service(app, scheduler_cls=app.conf.beat_scheduler)


def start_beat() -> beat.Service:
    service = new_beat()
    threading.Thread(target=service.start, name="celery-beat", daemon=True).start()
    return service
