"""Turns texts into vectors of their meaning."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from network.matching import languages, model_files
from network.matching.model_files import ModelFiles
from network.matching.transformer import Encoder
from network.matching.vectors import Vector, unit

MAX_TOKENS = 256
TOKENS_PER_BATCH = 512
# XLM-RoBERTa numbers its special tokens first, so its other tokens are one above SentencePiece's.
START, END, UNKNOWN = 0, 2, 3


class Embedder:
    def __init__(self, files: ModelFiles) -> None:
        # The `tokenizers` library needs 350 MB for the same vocabulary, and splits voiced kana wrongly.
        from sentencepiece import SentencePieceProcessor
        from threadpoolctl import threadpool_limits

        threadpool_limits(1, "blas")  # leaves the other cores to requests
        self._tokenizer = SentencePieceProcessor(model_proto=files.tokenizer.read_bytes())
        self._encoder = Encoder(files.weights)

    def embed(self, texts: Sequence[str]) -> list[Vector | None]:
        """Return a vector for each text, or None for one that the model cannot read."""
        readable = [text for text in texts if languages.is_readable(text)]
        vectors = dict(zip(readable, self.embed_any(readable), strict=True))
        return [vectors.get(text) for text in texts]

    def embed_any(self, texts: Sequence[str]) -> list[Vector]:
        """Return a vector of unit length for each text, whatever its language."""
        tokens = {text: self._tokenize(text) for text in texts}
        by_length = defaultdict(list)  # a batch of equal lengths needs no padding
        for text in tokens:
            by_length[len(tokens[text])].append(text)
        vectors: dict[str, Vector] = {}
        for length, alike in by_length.items():
            size = TOKENS_PER_BATCH // length
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                states = self._encoder.encode(np.array([tokens[text] for text in batch]))
                vectors.update(zip(batch, unit(states), strict=True))
        return [vectors[text] for text in texts]

    def _tokenize(self, text: str) -> list[int]:
        pieces = self._tokenizer.encode(text.encode(errors="replace"))[: MAX_TOKENS - 2]
        return [START, *(UNKNOWN if piece == self._tokenizer.unk_id() else piece + 1 for piece in pieces), END]


def load(model: str) -> Embedder | None:
    """Load the model if it is on this machine and is the calibrated one, or return None. This never downloads."""
    files = model_files.find(model)
    return Embedder(files) if files else None
