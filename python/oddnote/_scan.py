"""Auditing a collection, and judging new files against one."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from . import _core
from ._inputs import Column, Data, Groups, dataset_of, frame_in
from ._job import run
from ._options import Options, StrPath, native_options
from ._report import Checked, Report, checked

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack


def scan(
    data: Data,
    labels: Column = None,
    *,
    ids: Column = None,
    splits: Column = None,
    artists: Column = None,
    groups: Groups = None,
    rate: float | None = None,
    client: Client | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Report:
    """Finds wrong labels, broken files, repeats and leaks.

    Args:
        data: One or several paths that the command line takes; a data frame with the columns of such a table;
            a Hugging Face data set, or a dict of its splits; a matrix with a row of features for each item; a
            list of files, of their bytes or of waveforms; or a list of lists of tokens.
        labels: For a matrix or a list, each item's label, or its list of labels.
        ids: Likewise. The default is a file's path, or else the row's number from 1.
        splits: Likewise, such as `train` and `test`.
        artists: Likewise. One artist's items do not vouch for each other.
        groups: Each item's album, speaker or the like; or a dict with such a list for each grouping.
        rate: The sample rate of waveforms that are not given as pairs of `(samples, rate)`.
        client: A Dask client whose workers decode the audio. They must see the files under the same paths.
        progress: Whether to show a bar. The default is to do so on a terminal and in a notebook.
        options: See `Options`. `embeddings` and out-of-sample `probabilities` may be matrices.

    Raises:
        Error: The input cannot be used, or an option is wrong. A bad item is a finding instead.

    >>> import numpy as np, oddnote
    >>> labels = np.repeat(["folk", "jazz", "rock"], 40)
    >>> matrix = np.random.default_rng(0).normal(size=(120, 6)) + 5 * np.eye(3).repeat(40, 0).repeat(2, 1)
    >>> labels[7] = "rock"
    >>> items = oddnote.scan(matrix, labels).items
    >>> items.loc[items.flagged, ["label", "suggested_label"]].to_dict("index")
    {7: {'label': 'rock', 'suggested_label': 'folk'}}
    """
    native = native_options(options)
    watch = _core.Watch(native)
    if client is not None:
        from ._cluster import summarize

        native.set_remote(partial(summarize, client, options, watch))

    def job() -> _core.Report:
        columns = {"labels": labels, "ids": ids, "splits": splits, "artists": artists}
        return _core.scan(dataset_of(data, native, options, rate, groups, **columns), native)

    return Report(run(job, watch, progress), options.get("verdicts"), frame_in(data))


def check(
    files: StrPath | Iterable[StrPath],
    label: str | None = None,
    against: Data | None = None,
    *,
    labels: Column = None,
    rate: float | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> list[Checked]:
    """Asks of each new file whether it would be a good member of `label`, or with none, where it would fit.

    `against`, `labels` and `rate` are a collection, as `scan` takes it, or `against` is a report's folder.
    Each tune of a file gets an opinion.

    >>> import oddnote
    >>> [opinion] = oddnote.check("demo/ferry-reel/variant-8.abc", "harvest-air", against="demo")
    >>> opinion.verdict, opinion.suggested_label
    ('mislabel', 'millers-march')
    >>> _ = oddnote.scan("demo").save("checked")
    >>> oddnote.check("demo/ferry-reel/variant-8.abc", "harvest-air", against="checked")[0].suggested_label
    'millers-march'
    """
    native = native_options(options)
    if against is None:
        raise TypeError("check needs the collection, as against=")
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)

    def job() -> list[tuple[str, _core.Report, list[tuple[str, float]]]]:
        collection = None
        if isinstance(against, str | os.PathLike) and labels is None:
            collection = _core.collection_of_report(against, native)
        if collection is None:
            collection = dataset_of(against, native, options, rate, labels=labels)
        return _core.check(paths, label or "", collection, native)

    return [checked(*opinion) for opinion in run(job, _core.Watch(native), progress)]
