"""Sending the alerts that are due. One thread does the database work, and a pool waits on the network."""

import logging
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from network.actions.alerts import channels, deliveries, transports
from network.actions.alerts.deliveries import Delivery
from network.outbound.posting import Undelivered
from network.queries import alerts
from network.realtime import notify

logger = logging.getLogger(__name__)

AT_ONCE = 8
SECONDS_PER_RUN = 20
LOOK_AGAIN_SECONDS = 0.25

# One run in a process, so that slow endpoints occupy one of the worker's threads at most.
_running = threading.Lock()


def send_due() -> None:
    if not _running.acquire(blocking=False):
        return
    try:
        _run()
    finally:
        _running.release()
    if alerts.due_channels().exists():  # time ran out, or a run was turned away just as this one ended
        notify.run_task("send_alerts")


def _run() -> None:
    deadline = time.monotonic() + SECONDS_PER_RUN
    under_way: dict[Future[None], Delivery] = {}
    with ThreadPoolExecutor(AT_ONCE, thread_name_prefix="alert") as pool:
        while True:
            while len(under_way) < AT_ONCE and time.monotonic() < deadline and (delivery := deliveries.take()):
                with _recording_failure(delivery):
                    if announcement := deliveries.compose(delivery):
                        under_way[pool.submit(transports.transmit, delivery, announcement)] = delivery
                    else:
                        deliveries.drop(delivery)
            if not under_way:
                return
            for attempt in wait(under_way, LOOK_AGAIN_SECONDS, FIRST_COMPLETED).done:
                delivery = under_way.pop(attempt)
                with _recording_failure(delivery):
                    attempt.result()
                    deliveries.succeed(delivery)


@contextmanager
def _recording_failure(delivery: Delivery) -> Iterator[None]:
    try:
        yield
    except transports.Unsubscribed:
        channels.delete(delivery.channel)
        notify.wake(notify.owner_group(delivery.channel.user_id))
    except Undelivered as failure:
        deliveries.fail(delivery, str(failure))
    except Exception:  # one alert's fault must not lose the outcomes of those under way
        logger.exception("Could not send an alert to channel %s.", delivery.channel)
        deliveries.fail(delivery, "Something went wrong on this server.")
