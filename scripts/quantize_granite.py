"""Writes the ONNX graph of Granite, which multiplies in 8-bit integers.

The graph holds no weights. It reads the publisher's, and ONNX Runtime rounds them when it folds the graph's constants
at loading, in a tenth of a second. What the graph does hold is the mean and the spread of each layer's inputs, which
are measured here on a sample of texts.

A few channels of those inputs are far larger than the rest, and would leave them no precision. So each channel is
divided by a factor, and its weights are multiplied by it (SmoothQuant, Xiao et al. 2023).

uv run --with onnx scripts/quantize_granite.py
"""

import asyncio
import json
import random
from pathlib import Path

# This comes first, because it turns off the telemetry of the libraries below.
from decisis.core.inference.pretrained import GRANITE, TOKENIZER, WEIGHTS
from decisis.core.inference.runtime import open_session
from decisis.model.settings import Settings

# isort: split
import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer

LAYERS, HEADS, WIDTH, FIRST_POSITION, EPSILON = 6, 12, 384, 2, 1e-12
# How much of a channel's size moves into the weights. The vectors were nearest to the exact ones at this value.
SMOOTHING = 0.7
# Without VNNI, a CPU adds two products in 16 bits, which larger weights could overflow.
LARGEST_WEIGHT = 64
RUNTIME = "com.microsoft"

Samples = dict[str, NDArray[np.float32]]


class Graph:
    """Without samples it computes in floats, and also gives the inputs of the layers, so that they can be sampled."""

    def __init__(self, weights: Path, samples: Samples | None = None) -> None:
        with weights.open("rb") as file:
            self.header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self.start_of_data = file.tell()
        self.samples = samples
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []
        self.sampled: list[str] = []

    def build(self) -> bytes:
        states = self.embeddings()
        for layer in range(LAYERS):
            states = self.layer(states, f"encoder.layer.{layer}", is_last=layer == LAYERS - 1)
        outputs = {self.node("LpNormalization", self.node("Flatten", states)): [1, WIDTH]}
        graph = helper.make_graph(
            self.nodes,
            GRANITE.short_name,
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
            [
                helper.make_tensor_value_info(name, TensorProto.FLOAT, outputs.get(name))
                for name in [*outputs, *self.sampled]
            ],
            self.tensors,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def embeddings(self) -> str:
        # The table is cast after the look-up, so that only the rows in use are ever in memory.
        words = self.node("Gather", self.stored("embeddings.word_embeddings.weight"), "input_ids")
        kind = self.node("Gather", self.weight("embeddings.token_type_embeddings.weight"), self.integers(0))
        positions = self.node("Add", self.weight("embeddings.position_embeddings.weight"), kind)
        first = self.integers(FIRST_POSITION)
        end = self.node("Add", self.node("Shape", "input_ids", start=1), first)
        words = self.node("Cast", words, to=TensorProto.FLOAT)
        return self.normalized(words, self.node("Slice", positions, first, end), "embeddings")

    def layer(self, states: str, name: str, is_last: bool) -> str:
        together = self.linear(states, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        heads = self.node(
            "Transpose", self.node("Reshape", together, self.integers(-1, 3 * HEADS, WIDTH // HEADS)), perm=[1, 0, 2]
        )
        query, key, value = parts = [f"{heads}.{part}" for part in range(3)]
        self.nodes.append(helper.make_node("Split", [heads], parts))
        if is_last:
            # The vector is the first token's, and from here on no other affects it.
            query, states = (self.node("Slice", one, *map(self.integers, (0, 1, 1))) for one in (query, states))
        # The runtime's own MultiHeadAttention and SkipLayerNormalization are slower than these steps.
        scores = self.node("FusedMatMul", query, key, alpha=(WIDTH // HEADS) ** -0.5, transB=1, domain=RUNTIME)
        mixed = self.node("Transpose", self.node("MatMul", self.node("Softmax", scores), value), perm=[1, 0, 2])
        mixed = self.node("Reshape", mixed, self.integers(1, -1, WIDTH))
        states = self.normalized(
            self.linear(mixed, f"{name}.attention.output.dense"), states, f"{name}.attention.output"
        )
        wide = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=RUNTIME)
        return self.normalized(self.linear(wide, f"{name}.output.dense"), states, f"{name}.output")

    def normalized(self, states: str, residual: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", self.node("Sum", states, residual), scale, bias, epsilon=EPSILON)

    def linear(self, states: str, *names: str) -> str:
        """The outputs of these layers, side by side."""
        weights, bias = (
            self.node("Concat", *(self.weight(f"{name}.{part}") for name in names), axis=0)
            for part in ("weight", "bias")
        )
        weights = self.node("Transpose", weights)
        if self.samples is None:
            self.nodes.append(helper.make_node("Identity", [states], [names[0]]))
            self.sampled.append(names[0])
            return self.node("Add", self.node("MatMul", states, weights), bias)

        sample = self.samples[names[0]]
        # Centring the wide inputs would cost more time than it gains.
        if sample.shape[1] == WIDTH:
            mean = self.constant(sample.mean(axis=0))
            states, bias = self.node("Sub", states, mean), self.node("Add", bias, self.node("MatMul", mean, weights))
            sample = sample - sample.mean(axis=0)
        spread = np.sqrt(np.abs(sample).max(axis=0) * sample.std(axis=0)).clip(1e-3)
        damping = self.node("Pow", self.largest(weights, axis=1), self.constant(1 - SMOOTHING))
        factor = self.node("Div", damping, self.constant(spread**SMOOTHING))
        weights = self.node("Div", weights, self.node("Unsqueeze", factor, self.integers(1)))
        step = self.node("Div", self.largest(weights, axis=0), self.constant(LARGEST_WEIGHT))
        rounded = self.node("Cast", self.node("Round", self.node("Div", weights, step)), to=TensorProto.INT8)
        smoothed = self.node("Mul", states, factor)
        return self.node("DynamicQuantizeMatMul", smoothed, rounded, step, "", bias, domain=RUNTIME)

    def largest(self, weights: str, axis: int) -> str:
        return self.node("ReduceMax", self.node("Abs", weights), axes=[axis], keepdims=0)

    def weight(self, name: str) -> str:
        return self.node("Cast", self.stored(name), to=TensorProto.FLOAT)

    def stored(self, name: str) -> str:
        begin, end = self.header[name]["data_offsets"]
        tensor = TensorProto(name=name, data_type=TensorProto.BFLOAT16, dims=self.header[name]["shape"], raw_data=b"")
        onnx.external_data_helper.set_external_data(tensor, WEIGHTS, self.start_of_data + begin, end - begin)
        tensor.ClearField("raw_data")
        self.tensors.append(tensor)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def constant(self, values: ArrayLike, type: DTypeLike = np.float32) -> str:
        self.tensors.append(numpy_helper.from_array(np.array(values, type), f"constant{len(self.tensors)}"))
        return str(self.tensors[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output


def sample_texts() -> list[str]:
    """Statements, requests, and paragraphs of the manual."""
    root, chance = Path(__file__).parents[1], random.Random(0)
    statements, requests, manual = (
        (root / name).read_text(encoding="utf-8")
        for name in ("scripts/judge_pairs.jsonl", "benchmarks/ordinary_prompts.txt", "docs/concepts.md")
    )
    return [
        *(json.loads(line)["a"] for line in chance.sample(statements.splitlines(), 60)),
        *chance.sample(requests.splitlines(), 40),
        *chance.sample(manual.split("\n\n"), 25),
    ]


def sample_inputs(folder: Path) -> Samples:
    exact = Graph(folder / WEIGHTS)
    session = open_session(exact.build(), folder)
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.enable_truncation(GRANITE.max_tokens)
    runs = [session.run(exact.sampled, {"input_ids": [tokenizer.encode(text).ids]}) for text in sample_texts()]
    return {name: np.concatenate([run[place][0] for run in runs]) for place, name in enumerate(exact.sampled)}


if __name__ == "__main__":
    downloaded = asyncio.run(GRANITE.download(Settings(), lambda step: None))
    GRANITE.graph.write_bytes(Graph(downloaded / WEIGHTS, sample_inputs(downloaded)).build())
    print(f"{GRANITE.graph.name}: {GRANITE.graph.stat().st_size:,} bytes")
