"""A sentence-embedding model in ONNX, from the Hugging Face cache or a folder."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from network.matching import model_files
from network.matching.model_files import ModelFiles, download

__all__ = ["Embedder", "Vector", "download", "has_runtime", "load", "unit"]

Vector = NDArray[np.float32]

MAX_TOKENS = 256
BATCH = 32


class Embedder:
    def __init__(self, files: ModelFiles) -> None:
        import onnxruntime  # slow to import, and many processes never need it
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # leaves the other cores to requests
        # onnxruntime refuses to follow the cache's links when they lead to different folders, so it is given the bytes.
        data = [np.memmap(path, mode="r") for path in files.external_data.values()]
        if data:
            options.add_external_initializers_from_files_in_memory([*files.external_data], data, [*map(len, data)])
        self._session = onnxruntime.InferenceSession(str(files.weights), options, providers=["CPUExecutionProvider"])
        self._inputs = {node.name for node in self._session.get_inputs()}
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Return a vector of unit length for each text."""
        by_length = sorted(dict.fromkeys(texts), key=len)  # a batch is padded to its longest text
        batches = (by_length[start : start + BATCH] for start in range(0, len(by_length), BATCH))
        vectors = {text: row for batch in batches for text, row in zip(batch, self._embed_batch(batch), strict=True)}
        return [vectors[text] for text in texts]

    def _embed_batch(self, texts: Sequence[str]) -> Vector:
        from tokenizers import Padding, Truncation

        # The tokenizer's file would pad every line to 128 tokens, and cut it there.
        encodings = self._tokenizer.encode_batch(texts, padding=Padding(), truncation=Truncation(MAX_TOKENS))
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        pooled = (tokens * mask[:, :, None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), dtype=np.float32)


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def load(model: str) -> Embedder | None:
    """Load the model if it is on this machine, or return None. This never touches the network."""
    files = model_files.find(model) if has_runtime() else None
    return Embedder(files) if files else None


def has_runtime() -> bool:
    """Return True if onnxruntime is installed. It is left out on platforms for which it has no build."""
    return find_spec("onnxruntime") is not None
