"""Getting the embedding model onto a worker's machine. Until it is there, cards are matched by their words."""

import logging
import threading
from time import monotonic

from django.conf import settings

from network import limits
from network.db.transactions import write
from network.matching import model_files
from network.models import ModelStatus
from network.queries import embeddings
from network.realtime import notify

logger = logging.getLogger(__name__)
State = ModelStatus.State

PROGRESS_STEP = 10


class Fetcher:
    """Downloads and loads the model. Its state is per process and not a row, since each machine needs a copy."""

    def __init__(self) -> None:
        self._busy = threading.Lock()
        self._ready = False
        self._percent = 0
        self._retry_at, self._retry_after = 0.0, limits.MINUTE

    def prepare(self) -> None:
        is_due = embeddings.is_wanted() and not self._ready and monotonic() >= self._retry_at
        if is_due and self._busy.acquire(blocking=False):
            try:
                self._fetch_and_load(settings.EMBEDDING_MODEL)
            except Exception as error:
                self._give_up_for_now(error)
            finally:
                self._busy.release()

    def _fetch_and_load(self, name: str) -> None:
        if embeddings.embedder() is None:
            if name != model_files.NAME:
                raise ValueError(f"the files in the folder {name} do not load")
            logger.info("Downloading the matching model %s. Until it is here, cards are matched by words.", name)
            self._percent = 0
            report(State.DOWNLOADING)
            model_files.download(self._note_progress)
            if embeddings.embedder() is None:
                raise ValueError("its files do not load")
        logger.info("The matching model is ready.")
        report(State.READY)
        notify.run_task("sweep")
        self._ready = True

    def _note_progress(self, percent: int) -> None:
        if percent >= self._percent + PROGRESS_STEP or percent < self._percent:  # or the next file has begun
            self._percent = percent
            logger.info("Matching model: %d%% downloaded.", percent)
            report(State.DOWNLOADING, percent)

    def _give_up_for_now(self, error: Exception) -> None:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        minutes = self._retry_after // limits.MINUTE
        logger.warning(
            "No matching model, so cards are matched by words. Next try in %d min. Cause: %s", minutes, cause
        )
        self._retry_at = monotonic() + self._retry_after
        self._retry_after = min(2 * self._retry_after, limits.HOUR)
        report(State.UNAVAILABLE)


def report(state: State, percent: int = 0) -> None:
    """Store the model's state, for pages in any process to show."""
    with write():
        ModelStatus.objects.update_or_create({"state": state, "percent": percent}, name=settings.EMBEDDING_MODEL)


fetcher = Fetcher()
