#!/usr/bin/env python3
"""Writes the encoder of a Whisper model as an ONNX file for `oddnote scan --model`.

Needs `pip install onnx safetensors huggingface_hub`, and no PyTorch. Unlike the usual export, this one takes
sound of any length up to 30 s, so a short clip costs less, and it can stop at an early layer.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx_graph import Graph
from safetensors.numpy import load_file


class Encoder(Graph):
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any]) -> None:
        super().__init__()
        self.weights = weights
        self.config = config

    def parameters(self, name: str) -> list[np.ndarray]:
        """The weight, and the bias if there is one."""
        keys = (f"model.encoder.{name}.{part}" for part in ("weight", "bias"))
        return [self.weights[key].astype(np.float32) for key in keys if key in self.weights]

    def linear(self, x: str, name: str) -> str:
        weight, *bias = self.parameters(name)
        x = self.node("MatMul", x, weight.T)
        return self.node("Add", x, *bias) if bias else x

    def norm(self, x: str, name: str) -> str:
        return self.node("LayerNormalization", x, *self.parameters(name))

    def attention(self, x: str, name: str) -> str:
        count = self.config["encoder_attention_heads"]

        def heads(part: str, order: list[int]) -> str:
            split = self.node("Reshape", self.linear(x, f"{name}.{part}_proj"), np.array([0, 0, count, -1]))
            return self.node("Transpose", split, perm=order)

        scale = np.array((self.config["d_model"] / count) ** -0.5, np.float32)
        queries = self.node("Mul", heads("q", [0, 2, 1, 3]), scale)
        shares = self.node("Softmax", self.node("MatMul", queries, heads("k", [0, 2, 3, 1])))
        mixed = self.node(
            "Transpose", self.node("MatMul", shares, heads("v", [0, 2, 1, 3])), perm=[0, 2, 1, 3]
        )
        return self.linear(self.node("Reshape", mixed, np.array([0, 0, -1])), f"{name}.out_proj")

    def layer(self, x: str, name: str) -> str:
        x = self.node(
            "Add", x, self.attention(self.norm(x, f"{name}.self_attn_layer_norm"), f"{name}.self_attn")
        )
        hidden = self.node("Gelu", self.linear(self.norm(x, f"{name}.final_layer_norm"), f"{name}.fc1"))
        return self.node("Add", x, self.linear(hidden, f"{name}.fc2"))

    def stem(self, x: str) -> str:
        for name, stride in (("conv1", 1), ("conv2", 2)):
            x = self.node("Gelu", self.node("Conv", x, *self.parameters(name), pads=[1, 1], strides=[stride]))
        x = self.node("Transpose", x, perm=[0, 2, 1])
        steps = self.node("Shape", x, start=1, end=2)
        return self.node(
            "Add", x, self.node("Slice", *self.parameters("embed_positions"), np.array([0]), steps)
        )

    def model(self, layers: int) -> onnx.ModelProto:
        x = self.stem("input_features")
        for index in range(layers):
            x = self.layer(x, f"layers.{index}")
        x = self.norm(x, "layer_norm")
        bands, width = self.config["num_mel_bins"], self.config["d_model"]
        return self.finish("input_features", [1, bands, "frames"], x, [1, "steps", width], opset=20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--model", default="openai/whisper-tiny", help="a repository on Hugging Face")
    parser.add_argument("--layers", type=int, help="how many layers to keep (default: all)")
    arguments = parser.parse_args()
    config = json.loads(Path(hf_hub_download(arguments.model, "config.json")).read_text())
    layers = config["encoder_layers"] if arguments.layers is None else arguments.layers
    if not 0 <= layers <= config["encoder_layers"]:
        parser.error(f"{arguments.model} has {config['encoder_layers']} layers")
    weights = load_file(hf_hub_download(arguments.model, "model.safetensors"))
    onnx.save(Encoder(weights, config).model(layers), arguments.output)


if __name__ == "__main__":
    main()
