"""Lets the library use the ONNX Runtime of the `onnx` extra."""

import os
from importlib.util import find_spec
from pathlib import Path


def offer_runtime() -> None:
    """Finds the wheel's shared library without importing it. A user's own setting stands."""
    spec = find_spec("onnxruntime")
    if spec and spec.origin:
        for library in Path(spec.origin).parent.glob("capi/libonnxruntime.*"):
            os.environ.setdefault("ODDNOTE_ONNXRUNTIME", str(library))
