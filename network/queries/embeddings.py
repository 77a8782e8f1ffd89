"""This process's embedding model, and the vectors that rows hold."""

import logging
import threading
from functools import cache

import numpy as np
from django.conf import settings
from django.db.models import Q

from network.matching import embedding, model_files, scoring, trades
from network.matching.embedding import Embedder
from network.matching.vectors import Vector
from network.models import ModelStatus

logger = logging.getLogger(__name__)

UNREADABLE = b"-"  # stored in place of a vector for a text that the model cannot read
UNIT_LENGTH_TOLERANCE = 0.01

_embedders: dict[str, Embedder] = {}
_loading = threading.Lock()


def is_wanted() -> bool:
    """Return True if the settings name the calibrated model. With any other, or none, texts are compared by words."""
    return model_files.is_calibrated(settings.EMBEDDING_MODEL)


def embedder() -> Embedder | None:
    """Return the embedding model, or None if it is not wanted, is not downloaded or does not load."""
    name = settings.EMBEDDING_MODEL
    with _loading:
        if name and name not in _embedders:
            try:
                if loaded := embedding.load(name):
                    _embedders[name] = loaded
            except Exception as error:
                logger.warning("The matching model %s does not load: %s", name, error)
        return _embedders.get(name)


def status() -> ModelStatus | None:
    return ModelStatus.objects.filter(name=settings.EMBEDDING_MODEL).first() if is_wanted() else None


@cache
def version() -> str:
    """Return what a row's `embedded_with` says if its vector is of this release's model and trades."""
    return f"{model_files.NAME}@{model_files.REVISION[:8]}+{trades.built_in().digest[:8]}"


def scoring_version(*, by_meaning: bool) -> str:
    """Return what a card's or post's `matched_with` says if this release has matched it."""
    return f"{version() if by_meaning else 'words'}+{scoring.digest()}"


def other_than(field: str, value: str) -> Q:
    """Return the condition that a field differs from a value, in a form that can use the field's index."""
    return Q(**{f"{field}__lt": value}) | Q(**{f"{field}__gt": value})


def to_bytes(vector: Vector | None) -> bytes:
    return UNREADABLE if vector is None else vector.tobytes()


def from_bytes(stored: object, embedded_with: str, dimensions: int) -> Vector | None:
    """Return a stored vector, or None if there is none, or it is damaged or another model's."""
    if embedded_with != version() or not isinstance(stored, bytes | memoryview) or len(stored) != 4 * dimensions:
        return None
    numbers = np.frombuffer(stored, dtype=np.float32)
    with np.errstate(all="ignore"):
        return numbers if abs(numbers @ numbers - 1) < UNIT_LENGTH_TOLERANCE else None  # False for a NaN too
