"""The keyword arguments that the package's functions share."""

import os
from collections.abc import Mapping
from typing import TypedDict

from . import _core

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """Each means what the command line's option of the same name does."""

    method: str
    seed: int
    threshold: float | None
    verdicts: StrPath
    features: str
    model: StrPath
    versions: bool
    play_repeats: bool
    track: int | None
    root: StrPath
    path_column: str
    label_column: str
    label_separator: str
    label_file: StrPath
    probabilities: bool
    threads: int
    cache: bool


def native_options(options: Mapping[str, object]) -> _core.Options:
    native = _core.Options()
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(Options.__annotations__)}")
        plain = os.fspath(value) if isinstance(value, os.PathLike) else value
        try:
            if name == "verdicts" and isinstance(plain, str):
                native.read_verdicts(plain)
            else:
                setattr(native, name, plain)
        except (TypeError, AttributeError):
            raise TypeError(f"the option {name} cannot be {value!r}") from None
    return native
