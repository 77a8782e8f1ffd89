"""Runs the embedding model's published weights, which are an XLM-RoBERTa encoder's, in NumPy.

The libraries that run such weights as they are need PyTorch, which is many times the size of this whole program.
"""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from network.matching.vectors import Vector, softmax
from network.matching.weights_file import WeightsFile

LAYERS, HEADS, WIDTH = 6, 12, 384
FIRST_POSITION = 2  # the two before it belong to the padding
VOCABULARY = "embeddings.word_embeddings.weight"  # nine tenths of the file, so only the rows in use are read


class Encoder:
    def __init__(self, weights: Path) -> None:
        self._file = WeightsFile(weights)
        self._weights = {name: self._file.tensor(name) for name in self._file.names() if name != VOCABULARY}

    def encode(self, tokens: NDArray[np.int64]) -> Vector:
        """Return the last layer's state at the first token of each row. The rows must not be padded."""
        texts, length = tokens.shape
        states = self._file.rows(VOCABULARY, tokens.ravel().tolist())
        positions = self._weights["embeddings.position_embeddings.weight"][FIRST_POSITION : FIRST_POSITION + length]
        states += np.tile(positions, (texts, 1)) + self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise("embeddings", states)
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            attended = self._attend(f"{layer}.attention.self", states, length)
            states = self._add(f"{layer}.attention.output", states, attended)
            states = self._add(f"{layer}.output", states, _gelu(self._linear(f"{layer}.intermediate.dense", states)))
        return states[::length]

    def _attend(self, name: str, states: Vector, length: int) -> Vector:
        queries, keys, values = (
            self._linear(f"{name}.{part}", states).reshape(-1, length, HEADS, WIDTH // HEADS).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attention = softmax(queries @ keys.swapaxes(2, 3) / math.sqrt(WIDTH // HEADS))
        return (attention @ values).swapaxes(1, 2).reshape(-1, WIDTH)

    def _add(self, name: str, states: Vector, change: Vector) -> Vector:
        return self._normalise(name, states + self._linear(f"{name}.dense", change))

    def _linear(self, name: str, states: Vector) -> Vector:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, name: str, states: Vector) -> Vector:
        centred = states - states.mean(axis=1, keepdims=True)
        scaled: Vector = centred / np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-12)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Vector) -> Vector:
    """Return GELU by its usual approximation, since NumPy has no error function."""
    return np.asarray(0.5 * values * (1 + np.tanh(math.sqrt(2 / math.pi) * values * (1 + 0.044715 * values * values))))
