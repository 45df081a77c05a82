"""Small transformer models in ONNX form. Only this module needs the `semantic` extra's runtime."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Padding, Tokenizer, Truncation

from nib_indexer.base.errors import NibError

Floats = NDArray[np.float32]

_TOKENIZER = "tokenizer.json"
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_BATCH = 16


class Model:
    """A text encoder, which embeds, or a cross-encoder, which scores pairs."""

    def __init__(self, source: str, download: bool) -> None:
        self._source = source
        tokenizer, graph = _locate(source, download)
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
        except Exception as error:  # The runtime's errors share no narrower base.
            raise NibError(f"Cannot load the model {source}: {error}") from error

    def embed(self, texts: Sequence[str], max_tokens: int) -> Floats:
        """Return a unit vector for each text: the mean of its tokens' vectors."""
        vectors: dict[int, Floats] = {}
        for indexes, output, mask in self._run(texts, max_tokens):
            if output.ndim != 3:
                raise NibError(f"{self._source} does not embed text. Name a sentence encoder.")
            vectors.update(zip(indexes, (output * mask[:, :, None]).sum(axis=1), strict=True))
        matrix = np.array([vectors[index] for index in range(len(texts))], dtype=np.float32)
        unit: Floats = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9)
        return unit

    def relevance(self, query: str, texts: Sequence[str], max_tokens: int) -> list[float]:
        """Score how well each text answers the query; more is better."""
        scores: dict[int, float] = {}
        for indexes, output, _ in self._run([(query, text) for text in texts], max_tokens):
            if output.ndim != 2:
                raise NibError(f"{self._source} does not score pairs. Name a cross-encoder.")
            scores.update(zip(indexes, output[:, -1].tolist(), strict=True))
        return [scores[index] for index in range(len(texts))]

    def _run(
        self, texts: Sequence[str | tuple[str, str]], max_tokens: int
    ) -> Iterator[tuple[list[int], Floats, Floats]]:
        # Texts of a like length share a batch, so that little of it is padding.
        order = sorted(range(len(texts)), key=lambda index: len(str(texts[index])))
        for start in range(0, len(order), _BATCH):
            indexes = order[start : start + _BATCH]
            batch = self._tokenizer.encode_batch(
                [texts[index] for index in indexes],
                padding=Padding(),
                truncation=Truncation(max_tokens),
            )
            given = {
                "input_ids": np.array([each.ids for each in batch], np.int64),
                "attention_mask": np.array([each.attention_mask for each in batch], np.int64),
                "token_type_ids": np.array([each.type_ids for each in batch], np.int64),
            }
            wanted = {each.name for each in self._session.get_inputs()}
            if not wanted <= given.keys():
                raise NibError(f"{self._source} is no text model: it takes {sorted(wanted)}.")
            output = self._session.run(None, {name: given[name] for name in wanted})[0]
            yield indexes, output, given["attention_mask"].astype(np.float32)


@lru_cache(maxsize=2)
def load_model(source: str, download: bool = False) -> Model:
    """Load from a folder or by a Hugging Face name. Only `download` may use the network."""
    return Model(source, download)


def _locate(source: str, download: bool) -> tuple[Path, Path]:
    folder = Path(source)
    if folder.is_absolute():
        graphs = [folder / name for name in _GRAPHS if (folder / name).is_file()]
        if not graphs or not (folder / _TOKENIZER).is_file():
            raise NibError(f"{folder} must hold {_TOKENIZER} and {' or '.join(_GRAPHS)}.")
        return folder / _TOKENIZER, graphs[0]
    try:
        tokenizer, graph = (
            Path(hf_hub_download(source, name, local_files_only=not download))
            for name in (_TOKENIZER, _GRAPHS[0])
        )
    except (OSError, ValueError) as error:
        raise NibError(
            f"Cannot get {_TOKENIZER} and {_GRAPHS[0]} of {source} ({type(error).__name__}). "
            "Run `mcp-nib index --semantic` with a network, or give it a folder that holds them."
        ) from error
    return tokenizer, graph
