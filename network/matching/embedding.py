"""A sentence-embedding model in ONNX, from the Hugging Face cache or a folder."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model.onnx"
MAX_TOKENS = 256
BATCH = 32


class Embedder:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime  # slow to import, and many processes never need it
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # leaves the other cores to requests
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        self._inputs = {node.name for node in self._session.get_inputs()}
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """One vector of unit length for each text."""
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
    """The model if it is on this machine. Never touches the network."""
    if Path(model).is_dir():
        return Embedder(Path(model, TOKENIZER), Path(model, WEIGHTS))
    from huggingface_hub import try_to_load_from_cache

    tokenizer, weights = (try_to_load_from_cache(model, name) for name in (TOKENIZER, WEIGHTS))
    if isinstance(tokenizer, str) and isinstance(weights, str):
        return Embedder(Path(tokenizer), Path(weights))
    return None


def download(model: str, report: Callable[[int], None]) -> None:
    """Fetches the model into the Hugging Face cache, reporting the percentage of its weights as it rises."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            if self.total:
                report(min(100, int(100 * self.n / self.total)))

    hf_hub_download(model, TOKENIZER, tqdm_class=cast("type[tqdm[Any]]", partial(tqdm, disable=True)))
    hf_hub_download(model, WEIGHTS, tqdm_class=cast("type[tqdm[Any]]", partial(Progress, file=io.StringIO())))
