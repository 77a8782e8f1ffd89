"""Reads a safetensors file of bfloat16 numbers: the length of a JSON header, the header, and the tensors' bytes.

The safetensors library can give one row of a tensor only by mapping the whole file, or by reading the whole tensor.
Under a limit on a process's address space, that would take the room that Pause needs.
"""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from network.matching.vectors import Vector


class WeightsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()

    def names(self) -> list[str]:
        return [name for name in self._header if name != "__metadata__"]

    def tensor(self, name: str) -> Vector:
        start, end = self._header[name]["data_offsets"]
        return self._read([start], end - start).reshape(self._header[name]["shape"])

    def rows(self, name: str, numbers: Iterable[int]) -> Vector:
        (start, _), (_, width) = self._header[name]["data_offsets"], self._header[name]["shape"]
        return self._read([start + 2 * width * number for number in numbers], 2 * width).reshape(-1, width)

    def _read(self, offsets: list[int], length: int) -> Vector:
        pieces = []
        with self._path.open("rb") as file:
            for offset in offsets:
                file.seek(self._start + offset)
                pieces.append(file.read(length))
        halves = np.frombuffer(b"".join(pieces), dtype="<u2")
        return (halves.astype(np.uint32) << 16).view(np.float32)  # a bfloat16 is the upper half of a float32
