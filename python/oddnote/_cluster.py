"""Has a Dask cluster summarise audio files. Scheduling, and making up for a lost worker, are Dask's."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from . import _core
from ._options import native_options

if TYPE_CHECKING:
    from distributed import Client, Future

FILES_PER_TASK = 32  # about a second of work, against a millisecond of scheduling
TASKS_PER_THREAD = 4  # keeps the workers busy, and bounds the results that wait on the cluster
POLL_SECONDS = 0.2


def summarize_batch(files: list[_core.Location], options: Mapping[str, object]) -> list[bytes]:
    """Runs on a worker."""
    for file in {location.file for location in files if location.file.name}:
        # The scan has seen this file, so the fault is the cluster's and must not become a finding.
        if not file.exists():
            raise _core.Error(f"a worker cannot see {file}; all need the collection under the same path")
    return _core.summarize_files(files, native_options({**options, "threads": 1}))


def summarize(
    client: Client, options: Mapping[str, object], watch: _core.Watch, files: list[_core.Location]
) -> Iterator[tuple[int, bytes]]:
    """Yields each file's index and summary, as they arrive."""
    from distributed import wait

    def window() -> int:
        return TASKS_PER_THREAD * max(1, sum(map(int, client.nthreads().values())))

    shared = {name: value for name, value in options.items() if name not in ("verdicts", "label_file")}
    size = max(1, min(FILES_PER_TASK, len(files) // window()))
    starts = iter(range(0, len(files), size))
    running: dict[Future, int] = {}
    try:
        while not watch.cancelled:
            for start in islice(starts, max(0, window() - len(running))):
                batch = files[start : start + size]
                running[client.submit(summarize_batch, batch, shared, pure=False)] = start
            if not running:
                return
            with contextlib.suppress(TimeoutError, asyncio.TimeoutError):
                wait(list(running), POLL_SECONDS, "FIRST_COMPLETED")
            finished = [task for task in running if task.done()]
            for task, summaries in zip(finished, client.gather(finished), strict=True):
                yield from enumerate(summaries, running.pop(task))
        raise KeyboardInterrupt
    finally:
        client.cancel(list(running))
