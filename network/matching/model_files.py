"""Finds the embedding model's files on this machine, checks them against their checksums, and downloads them.

Scores are calibrated for exactly these files, so they are pinned, and no other model is ever loaded.
"""

import hashlib
import io
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

NAME = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
TOKENIZER, WEIGHTS = "sentencepiece.bpe.model", "model.safetensors"
CHECKSUMS = {
    TOKENIZER: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    WEIGHTS: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
}


class Damaged(Exception):
    """A file differs from what was published."""


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path


def is_calibrated(model: str) -> bool:
    """Return True if `model` is the pinned model's name, or a folder with a copy of its files."""
    if model in (NAME, ""):
        return model == NAME
    try:
        return all(_is_intact(name, Path(model, name)) for name in CHECKSUMS)
    except OSError:
        return False


def find(model: str) -> ModelFiles | None:
    """Return the files in a folder, or in the Hugging Face cache if both are there. This never touches the network."""
    if model != NAME:
        return ModelFiles(Path(model, TOKENIZER), Path(model, WEIGHTS)) if is_calibrated(model) else None
    tokenizer, weights = _cached(TOKENIZER), _cached(WEIGHTS)
    return ModelFiles(tokenizer, weights) if tokenizer and weights else None


def download(report: Callable[[int], None]) -> None:
    """Download what is missing or damaged, and report the progress of the weights as a percentage."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if self.total:
                report(min(100, int(100 * self.n / self.total)))

    progress_bars = {TOKENIZER: partial(tqdm, disable=True), WEIGHTS: partial(Progress, file=io.StringIO())}
    for name, progress_bar in progress_bars.items():
        fetch = partial(hf_hub_download, NAME, name, revision=REVISION, tqdm_class=cast("Any", progress_bar))
        if not _is_intact(name, Path(fetch())):
            fetch(force_download=True)


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(found := try_to_load_from_cache(NAME, name, revision=REVISION), str):
        return None
    if not _is_intact(name, Path(found)):
        raise Damaged(f"{name} is damaged")
    return Path(found)


def _is_intact(name: str, path: Path) -> bool:
    status = path.stat()
    return _checksum(path, (status.st_ino, status.st_size, status.st_mtime_ns)) == CHECKSUMS[name]


@cache
def _checksum(path: Path, version: tuple[int, int, int]) -> str:
    """Return a file's SHA-256. `version` serves only as a cache key."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
