"""Finds a model's files in the Hugging Face cache, checks them against their checksums, and downloads them."""

import hashlib
import io
import mmap
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any, cast

TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model.onnx"

# A model over 2 GB keeps its tensors in other files. Each such tensor has the entry "location" with its file's name,
# which protobuf writes as these bytes, then the length of the name, then the name.
_LOCATION = re.compile(rb"\x0a\x08location\x12([\x01-\x7f])")
_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class Damaged(Exception):
    """A file differs from what was published."""


@dataclass(frozen=True)
class ModelFiles:
    tokenizer: Path
    weights: Path
    external_data: dict[str, Path] = field(default_factory=dict)  # by the names that the weights call them


def find(model: str) -> ModelFiles | None:
    """Return the files of a folder, or of a cached model if they are all there. This never touches the network."""
    if Path(model).is_dir():
        return ModelFiles(Path(model, TOKENIZER), Path(model, WEIGHTS))
    tokenizer, weights = _cached(model, TOKENIZER), _cached(model, WEIGHTS)
    if not (tokenizer and weights):
        return None
    names = _external_names(weights)
    external_data = {name: path for name in names if (path := _cached(model, _beside_weights(name)))}
    return ModelFiles(tokenizer, weights, external_data) if len(external_data) == len(names) else None


def download(model: str, report: Callable[[int], None]) -> None:
    """Download what is missing or damaged, and report the progress of each file of weights as a percentage."""
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if self.total:
                report(min(100, int(100 * self.n / self.total)))

    _fetch(model, TOKENIZER, partial(tqdm, disable=True))
    with_progress = partial(Progress, file=io.StringIO())
    for name in _external_names(_fetch(model, WEIGHTS, with_progress)):
        _fetch(model, _beside_weights(name), with_progress)


def _cached(model: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if not isinstance(found := try_to_load_from_cache(model, name), str):
        return None
    if not _is_intact(Path(found), _checksum_in_cache(Path(found))):
        raise Damaged(f"{name} is damaged")
    return Path(found)


def _fetch(model: str, name: str, progress_bar: Callable[..., object]) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    fetch = partial(hf_hub_download, model, name, tqdm_class=cast("Any", progress_bar))
    path = Path(fetch())
    checksum = _checksum_in_cache(path) or get_hf_file_metadata(hf_hub_url(model, name)).etag or ""
    return path if _is_intact(path, checksum) else Path(fetch(force_download=True))


def _checksum_in_cache(path: Path) -> str:
    """Return the checksum that names the target of the cache's symlink, or "" on a system without symlinks."""
    return path.readlink().name if path.is_symlink() else ""


def _is_intact(path: Path, checksum: str) -> bool:
    """Return True if the file matches the checksum, or if there is no checksum to compare with."""
    status = path.stat()
    version = status.st_ino, status.st_mtime_ns
    return not _CHECKSUM.fullmatch(checksum) or checksum == _checksum(path, status.st_size, len(checksum), version)


@cache
def _checksum(path: Path, size: int, length: int, version: tuple[int, int]) -> str:
    """Hash a file as the hub does: SHA-256 if large, Git's SHA-1 if small. `version` serves only as a cache key."""
    digest = hashlib.sha256() if length == 64 else hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def _external_names(weights: Path) -> list[str]:
    with weights.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as graph:
        spans = [(entry.end(), entry.end() + entry[1][0]) for entry in _LOCATION.finditer(graph)]
        return sorted({graph[start:end].decode() for start, end in spans})


def _beside_weights(name: str) -> str:
    if name.startswith("/") or ".." in re.split(r"[/\\]", name):
        raise ValueError("its weights name a file outside their folder")
    return str(PurePosixPath(WEIGHTS).parent / name)
