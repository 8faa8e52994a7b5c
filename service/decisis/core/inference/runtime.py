"""Runs a built-in model on ONNX Runtime."""

import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from decisis.core.inference.pretrained import TOKENIZER, Pretrained

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# Larger batches are no faster on a CPU, need more memory, and keep a question waiting longer.
_TOKENS_PER_BATCH = 512
_MANY_TEXTS = 6
_THREADS = min(os.cpu_count() or 1, 4)


def open_session(graph: bytes, folder: Path, threads: int = _THREADS) -> "InferenceSession":
    """The graph reads its weights from the folder."""
    # Imported here, so that a command that runs no model does not wait for it.
    import onnxruntime

    # Some Windows builds trace through the system, which ORT_DISABLE_TELEMETRY does not reach.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads that spin after a run take the cores that Neo4j needs next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Encoder:
    """Turns each text, or pair of texts, into a row of numbers. Several threads may use one at a time."""

    def __init__(self, model: Pretrained, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(model.graph.read_bytes(), folder)
        self._model, self._folder = model, folder
        self._callers: set[int] = set()
        self._on_one_thread: InferenceSession | None = None
        self._opening = threading.Lock()
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(model.max_tokens)

    def encode(self, inputs: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        """Blocks. The rows are in the order of the inputs, and tokens past the model's limit are not read."""
        tokens = [self._tokenize(texts) for texts in inputs]
        rows = np.empty((len(tokens), self._session.get_outputs()[0].shape[1]), dtype=np.float32)
        if self._model.is_quantized:
            # Its rounding follows the largest number in a run, so in a batch one text would change another's vector.
            self._callers.add(threading.get_ident())
            try:
                for row, ids in enumerate(tokens):
                    session = self._session_for(len(tokens))
                    rows[row] = session.run(None, {"input_ids": np.array([ids], dtype=np.int64)})[0]
            finally:
                self._callers.remove(threading.get_ident())
            return rows
        for batch in _batches_of_similar_length(tokens):
            rows[batch] = self._run([tokens[index] for index in batch])
        return rows

    def reads_whole(self, text: str) -> bool:
        return not self._tokenizer.encode(text).overflowing

    def _session_for(self, texts: int) -> "InferenceSession":
        """Once each core has a caller, to split a run among threads wastes a tenth. No question waits for the load."""
        if len(self._callers) < max(2, _THREADS):
            return self._session
        if self._on_one_thread is None and texts >= _MANY_TEXTS and self._opening.acquire(blocking=False):
            self._on_one_thread = open_session(self._model.graph.read_bytes(), self._folder, threads=1)
        return self._on_one_thread or self._session

    def _tokenize(self, texts: str | tuple[str, str]) -> list[int]:
        encoding = self._tokenizer.encode(texts) if isinstance(texts, str) else self._tokenizer.encode(*texts)
        ids: list[int] = encoding.ids
        return ids

    def _run(self, batch: list[list[int]]) -> NDArray[np.float32]:
        ids = np.zeros((len(batch), max(map(len, batch))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        output: NDArray[np.float32] = self._session.run(None, {"input_ids": ids, "attention_mask": mask})[0]
        return output


def _batches_of_similar_length(tokens: list[list[int]]) -> Iterator[list[int]]:
    """Yields indexes into `tokens`. Padding costs as much as text, so texts of similar length run together."""
    batch: list[int] = []
    for index in sorted(range(len(tokens)), key=lambda index: len(tokens[index])):
        if batch and (len(batch) + 1) * len(tokens[index]) > _TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
