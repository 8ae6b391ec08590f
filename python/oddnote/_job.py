"""Runs a long native call on a thread of its own, so that the calling thread can show progress and
hear Ctrl-C."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from . import _core

POLL_SECONDS = 0.1
QUIET_SECONDS = 0.5  # a call that ends sooner shows no bar

T = TypeVar("T")


def run(call: Callable[[], T], watch: _core.Watch, progress: bool | None) -> T:
    """`progress=None` shows a bar on a terminal and in a notebook."""
    with ThreadPoolExecutor(1) as executor:
        try:
            job = executor.submit(call)
            if wait([job], QUIET_SECONDS).not_done and progress is not False:
                _follow(job, watch, progress)
            return job.result()
        finally:
            watch.cancel()


def _follow(job: Future[T], watch: _core.Watch, progress: bool | None) -> None:
    from tqdm.auto import tqdm

    shown = None
    with tqdm(disable=False if progress or in_notebook() else None, leave=False, unit="") as bar:
        while not job.done():
            stage, done, total = watch.progress()
            if (stage, total) != shown:
                shown = stage, total
                bar.set_description(stage, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)
            wait([job], POLL_SECONDS)


def in_notebook() -> bool:
    return "ipykernel" in sys.modules
