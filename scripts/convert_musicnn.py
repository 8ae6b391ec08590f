#!/usr/bin/env python3
"""Converts musicnn, by Jordi Pons and Xavier Serra, into a folder for `oddnote scan --model FOLDER`.

Needs `pip install onnx`, and no TensorFlow. The weights come from the authors' package on PyPI, which pip
downloads and does not install. The network takes three seconds of sound, and gives its last hidden layer.
"""

import argparse
import hashlib
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx_graph import Graph
from tensorflow_checkpoint import read_checkpoint

PACKAGE = "musicnn==0.1.0"
PACKAGE_SHA256 = "f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa"
RATE, FRAME, HOP, BANDS, FRAMES = 16000, 512, 256, 96, 187


def mel_filters() -> np.ndarray:
    """Slaney's triangles of equal area, a row for each band: linear up to 1 kHz, logarithmic above."""
    knee, step = 15, np.log(6.4) / 27
    mels = np.linspace(0, knee + np.log(RATE / 2000) / step, BANDS + 2)
    edges = 1000 * np.where(mels < knee, mels / knee, np.exp(step * (mels - knee)))
    hertz = np.fft.rfftfreq(FRAME, 1 / RATE)
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return np.array(triangles * (2 / (edges[2:] - edges[:-2]))[:, None], np.float32)


class Musicnn(Graph):
    """Arrays are [batch, channels, time, bands]. Layers take their weights in order of making."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.weights = weights
        self.made: Counter[str] = Counter()

    def parameters(self, kind: str, *parts: str) -> list[np.ndarray]:
        name = f"{kind}_{self.made[kind]}" if self.made[kind] else kind
        self.made[kind] += 1
        return [self.weights[f"{name}/{part}"] for part in parts]

    def norm(self, x: str) -> str:
        parameters = self.parameters("batch_normalization", "gamma", "beta", "moving_mean", "moving_variance")
        return self.node("BatchNormalization", x, *parameters, epsilon=1e-3)

    def convolution(self, x: str, order: tuple[int, ...], **padding: Any) -> str:
        kernel, bias = self.parameters("conv2d", "kernel", "bias")  # [time, bands, channels, filters]
        return self.norm(self.node("Relu", self.node("Conv", x, kernel.transpose(order), bias, **padding)))

    def log_mel(self, waveform: str) -> str:
        turns = 2 * np.pi * np.outer(np.arange(FRAME // 2 + 1), np.arange(FRAME)) / FRAME
        waves = np.r_[np.cos(turns), np.sin(turns)] * np.hanning(FRAME + 1)[:-1]
        x = self.node("Pad", waveform, np.array([0, FRAME // 2, 0, FRAME // 2 - HOP]), mode="reflect")
        x = self.node(
            "Conv", self.node("Unsqueeze", x, np.array([1])), waves[:, None].astype(np.float32), strides=[HOP]
        )
        x = self.node("Transpose", self.node("Mul", x, x), perm=[0, 2, 1])
        x = self.node("MatMul", x, 10000 * np.tile(mel_filters(), 2).T)
        x = self.node("Log", self.node("Add", x, np.array(1, np.float32)))
        return self.node("Unsqueeze", self.node("Div", x, np.array(np.log(10), np.float32)), np.array([1]))

    def front_end(self, x: str) -> str:
        """Two filters of timbre and three of rhythm, each at the pitch where it answers most."""
        x = self.norm(x)
        paddings: list[dict[str, Any]] = 2 * [{"pads": [3, 0, 3, 0]}] + 3 * [{"auto_pad": "SAME_UPPER"}]
        maps = [self.convolution(x, (3, 2, 0, 1), **padding) for padding in paddings]
        return self.node("Concat", *(self.node("ReduceMax", one, axes=[3]) for one in maps), axis=1)

    def mid_end(self, x: str) -> str:
        layers = [x]
        for depth in range(3):
            # The original lays the channels along the bands.
            result = self.convolution(layers[-1], (3, 1, 0, 2), pads=[3, 0, 3, 0])
            layers.append(self.node("Add", result, layers[-1]) if depth else result)
        return self.node("Concat", *layers, axis=1)

    def back_end(self, x: str) -> str:
        pooled = [self.node(operator, x, axes=[2]) for operator in ("ReduceMax", "ReduceMean")]
        x = self.norm(self.node("Flatten", self.node("Concat", *pooled, axis=2)))
        return self.norm(self.node("Relu", self.node("Gemm", x, *self.parameters("dense", "kernel", "bias"))))

    def model(self) -> onnx.ModelProto:
        x = self.back_end(self.mid_end(self.front_end(self.log_mel("waveform"))))
        model = self.finish("waveform", [1, FRAMES * HOP], x, [1, len(self.weights["dense/bias"])], opset=17)
        onnx.helper.set_model_props(model, {"sample_rate": str(RATE)})
        return model


def download_package() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", folder]
        if subprocess.run([sys.executable, "-m", "pip", "download", *options, PACKAGE]).returncode:
            sys.exit(f"pip cannot download {PACKAGE}; fetch its wheel some other way, and give it as --wheel")
        return next(Path(folder).glob("*.whl")).read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="receives musicnn.onnx and its licence")
    parser.add_argument(
        "--weights",
        choices=["MSD", "MTT"],
        default="MSD",
        help="trained on the Million Song Dataset (the default) or on MagnaTagATune",
    )
    parser.add_argument("--wheel", type=Path, help=f"the wheel of {PACKAGE}, if you have it already")
    arguments = parser.parse_args()
    if arguments.wheel and not arguments.wheel.is_file():
        parser.error(f"there is no file {arguments.wheel}")
    wheel = arguments.wheel.read_bytes() if arguments.wheel else download_package()
    if hashlib.sha256(wheel).hexdigest() != PACKAGE_SHA256:
        sys.exit(f"this is not the published wheel of {PACKAGE}: its SHA-256 differs")
    package = zipfile.ZipFile(BytesIO(wheel))
    checkpoint = f"musicnn/{arguments.weights}_musicnn/"
    weights = read_checkpoint(
        package.read(checkpoint + ".index"), package.read(checkpoint + ".data-00000-of-00001")
    )
    arguments.folder.mkdir(parents=True, exist_ok=True)
    onnx.save(Musicnn(weights).model(), arguments.folder / "musicnn.onnx")
    (arguments.folder / "musicnn-LICENSE.md").write_bytes(package.read("musicnn-0.1.0.dist-info/LICENSE.md"))


if __name__ == "__main__":
    main()
