"""Has a Dask cluster summarise audio files. Scheduling, and making up for a lost worker, are Dask's."""

from __future__ import annotations

import threading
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
LOCAL_OPTIONS = ("verdicts", "label_file", "embeddings", "probabilities")


def summarize_batch(files: list[_core.Location], options: Mapping[str, object]) -> list[bytes]:
    """Runs on a worker."""
    for file in {location.file for location in files if location.file.name}:
        # The scan has seen this file, so the fault is the cluster's and must not become a finding.
        if not file.exists():
            raise _core.Error(f"a worker cannot see {file}; all need the collection under the same path")
    return _core.summarize_files(files, native_options({**options, "threads": 1}))


def _batches(files: list[_core.Location], size: int) -> Iterator[list[int]]:
    """All spans of a recording go to one worker, and so do neighbours in an archive."""
    batch: list[int] = []
    for recording in _core.by_recording(files):
        batch += recording
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch


def summarize(
    client: Client, options: Mapping[str, object], watch: _core.Watch, files: list[_core.Location]
) -> Iterator[tuple[int, bytes]]:
    """Yields each file's index and summary, as they arrive."""

    def window() -> int:
        return TASKS_PER_THREAD * max(1, sum(map(int, client.nthreads().values())))

    shared = {name: value for name, value in options.items() if name not in LOCAL_OPTIONS}
    batches = _batches(files, max(1, min(FILES_PER_TASK, len(files) // window())))
    running: dict[Future, list[int]] = {}
    news = threading.Event()  # Dask's own `wait` needs a default client
    try:
        while not watch.cancelled:
            for batch in islice(batches, max(0, window() - len(running))):
                task = client.submit(summarize_batch, [files[i] for i in batch], shared, pure=False)
                task.add_done_callback(lambda _: news.set())
                running[task] = batch
            if not running:
                return
            news.wait(POLL_SECONDS)
            news.clear()
            finished = [task for task in running if task.done()]
            for task, summaries in zip(finished, client.gather(finished), strict=True):
                yield from zip(running.pop(task), summaries, strict=True)
        raise KeyboardInterrupt
    finally:
        client.cancel(list(running))
