"""Lets the library use what the `onnx` extra brings."""

import os
from importlib.util import find_spec
from pathlib import Path


def offer_runtime() -> None:
    """Finds the wheel's shared library without importing it. A user's own setting stands."""
    spec = find_spec("onnxruntime")
    if spec and spec.origin:
        for library in Path(spec.origin).parent.glob("capi/libonnxruntime.*"):
            os.environ.setdefault("ODDNOTE_ONNXRUNTIME", str(library))


def offer_certificates() -> None:
    """Names those of certifi, with which a model is downloaded on a system that has none."""
    spec = find_spec("certifi")
    if spec and spec.origin:
        os.environ.setdefault("ODDNOTE_CERTIFICATES", str(Path(spec.origin).with_name("cacert.pem")))
