"""Writes the ONNX graphs of MiniLM and DeBERTa, in service/decisis/core/inference/graphs.

A graph holds no weights. Each of its parameters points at its bytes in the publisher's model.safetensors, so the
graphs are small enough to ship, and the weights that run are the publisher's own.

uv run --extra models --with onnx scripts/export_graphs.py
"""

import io
import json
from pathlib import Path

# This comes first, because it turns off the telemetry of the libraries below.
from decisis.core.inference.pretrained import DEBERTA_NLI, MINILM, WEIGHTS, Pretrained

# isort: split
import onnx
import torch
from huggingface_hub import snapshot_download
from transformers import AutoModel, AutoModelForSequenceClassification

LOAD_OPTIONS = {"attn_implementation": "eager", "dtype": torch.float32}


class MeanPooling(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(folder, **LOAD_OPTIONS)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        # The mean over the tokens points the same way as their sum.
        return torch.nn.functional.normalize((states * mask[:, :, None]).sum(dim=1))


class Classification(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(folder, **LOAD_OPTIONS)
        keep_only_first_token(self.model.base_model.encoder.layer[-1])

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=ids, attention_mask=mask).logits


def keep_only_first_token(last_layer: torch.nn.Module) -> None:
    """After the last attention, no other token affects the first, so three quarters of that layer's work is saved."""
    last_layer.attention.output.register_forward_pre_hook(lambda _, inputs: tuple(each[:, :1] for each in inputs))


def trace(module: torch.nn.Module) -> onnx.ModelProto:
    # The example has padding, because a trace leaves out the masking if the mask hides nothing.
    ids, mask = torch.full((2, 8), 100), torch.tensor([[1] * 8, [1] * 5 + [0] * 3])
    file = io.BytesIO()
    torch.onnx.export(
        module.eval(),
        (ids, mask),
        file,
        input_names=["input_ids", "attention_mask"],
        output_names=["output"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in ("input_ids", "attention_mask")},
        opset_version=17,
        # With these two, each initializer keeps the name and the layout of its parameter.
        do_constant_folding=False,
        dynamo=False,
    )
    exported = onnx.load_from_string(file.getvalue())
    shape = ["batch", module(ids, mask).shape[1]]
    exported.graph.output[0].CopyFrom(onnx.helper.make_tensor_value_info("output", onnx.TensorProto.FLOAT, shape))
    return exported


def point_at_weights(graph: onnx.GraphProto, weights: Path) -> None:
    with weights.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start_of_data = file.tell()
    for tensor in graph.initializer:
        stored = header[tensor.name.removeprefix("model.")]
        assert stored["dtype"] == "F32"
        begin, end = stored["data_offsets"]
        onnx.external_data_helper.set_external_data(tensor, WEIGHTS, start_of_data + begin, end - begin)
        tensor.ClearField("raw_data")


def export(model: Pretrained, head: type[torch.nn.Module]) -> None:
    folder = Path(snapshot_download(model.name, revision=model.commit, allow_patterns=["config.json", WEIGHTS]))
    exported = trace(head(folder))
    point_at_weights(exported.graph, folder / WEIGHTS)
    model.graph.write_bytes(exported.SerializeToString())
    print(f"{model.graph.name}: {model.graph.stat().st_size:,} bytes")


if __name__ == "__main__":
    export(MINILM, MeanPooling)
    export(DEBERTA_NLI, Classification)
