"""Builds the label detector with each fractional constant of its sources turned into a variable."""

import ctypes
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
CONSTANT = re.compile(r"^constexpr (double|float) (k\w+) =\s+([^;]+);", re.MULTILINE)
MODULES = ("linalg", "stats", "dsp", "core")

Integers = NDArray[np.int64]


@dataclass
class Result:
    scores: NDArray[np.float64]
    flagged: NDArray[np.bool_]
    outlier: NDArray[np.bool_]
    rate: tuple[float, ...]  # the share of wrong labels, then its interval


def with_variables(source: str) -> str:
    names = [match[2] for match in CONSTANT.finditer(source)]
    source = CONSTANT.sub(r'const Tunable<\1> tunable_\2("\2", \3);', source)
    for name in names:
        source = re.sub(rf'(?<!")\b{name}\b', f"tunable_{name}()", source)
    return f'#include "bridge.hpp"\n{source}'


def build(release: Path) -> Path:
    """`release` is a finished build, whose lower modules are linked as they are."""
    folder = release.parent / "fit-labels"
    folder.mkdir(exist_ok=True)
    compiler = [*(["ccache"] if shutil.which("ccache") else []), "c++", "-std=c++20", "-O3", "-fPIC"]
    flags = ["-fno-math-errno", "-DNDEBUG", f"-I{HERE}", f"-I{ROOT}/src", f"-I{ROOT}/include"]
    objects = []
    for path in [*sorted((ROOT / "src/detect/labels").glob("*.cpp")), HERE / "bridge.cpp"]:
        (folder / path.name).write_text(with_variables(path.read_text()))
        objects.append(f"{path.stem}.o")
        subprocess.run([*compiler, *flags, "-c", path.name], cwd=folder, check=True)
    archives = [str(release / f"src/{name}/liboddnote_{name}.a") for name in MODULES]
    link = ["c++", "-shared", *objects, *archives, "-lhwy", "-ltbb", "-lfmt", "-o", "labels.so"]
    subprocess.run(link, cwd=folder, check=True)
    return folder / "labels.so"


class Detector:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        self.library.constant.restype = ctypes.POINTER(ctypes.c_double)

    def constant(self, name: str) -> ctypes.c_double:
        pointer = self.library.constant(name.encode())
        if not pointer:
            raise SystemExit(f"src/detect/labels has no fractional constant {name}")
        value: ctypes.c_double = pointer.contents
        return value

    def judge(
        self,
        features: NDArray[np.float32],
        labels: Integers,
        groups: Integers | None = None,
        verdicts: Integers | None = None,
    ) -> Result:
        """`verdicts` holds the true label of each item that was reviewed, and -1 for the others."""
        rows, columns = features.shape
        first: dict[bytes, int] = {}
        cohorts = [first.setdefault(row.tobytes(), i) for i, row in enumerate(features)]
        none = np.full(rows, -1)
        items = np.array(
            [labels, cohorts, none if groups is None else groups, none if verdicts is None else verdicts],
            dtype=np.int64,
        )
        values, out = np.ascontiguousarray(features), np.zeros(3 * rows + 3)
        size = ctypes.c_size_t
        self.library.judge(values.ctypes, size(rows), size(columns), items.ctypes, out.ctypes)
        scores, flagged, outlier = out[:-3].reshape(3, rows)
        return Result(scores, flagged > 0, outlier > 0, tuple(out[-3:]))
