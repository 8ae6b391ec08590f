"""A data set of Hugging Face's `datasets`, or a dict of splits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _arrow, _core

ROWS_AT_ONCE = 64
# The table reader gives the columns their roles, and wants one of content. This stands in for the sound.
STAND_IN = {"sequence": "x"}


def dataset_of_splits(splits: Mapping[str, Any], options: _core.Options) -> _core.Dataset:
    has_sound = all(_arrow.sound_column(_schema(split)) for split in splits.values())
    embeddings = options.embeddings if Path(options.embeddings).name else ""  # none reads back as "."
    options.embeddings = "" if has_sound else embeddings
    dataset = _core.parse_table(_table(splits, STAND_IN if has_sound else {}), Path.cwd(), options)
    options.embeddings = embeddings
    dataset.name = "data set"
    dataset.forget_source()
    if not has_sound:
        return dataset
    dataset.form = _core.Form.files
    sounds = (sound for split in splits.values() for sound in _in_place(split) or _copied(split))
    for item, (content, member) in enumerate(sounds):
        dataset.set_content(item, content, member)
    if embeddings:
        dataset.read_embeddings(options)
    return dataset


def class_order(splits: Mapping[str, Any]) -> list[list[str]]:
    """The names of each column of classes, by their numbers."""
    return list(_arrow.class_names(_schema(next(iter(splits.values())))).values())


def _schema(split: Any) -> Any:
    return split.features.arrow_schema


def _batches(split: Any, columns: list[str], rows: int) -> Iterator[Any]:
    """As Arrow tables, so that nothing is decoded."""
    yield from split.select_columns(columns).with_format("arrow").iter(rows)


def _table(splits: Mapping[str, Any], more_cells: Mapping[str, str]) -> bytes:
    lines = []
    for name, split in splits.items():
        schema = _schema(split)
        columns = _arrow.plain_columns(schema)
        rows: list[dict[str, Any]] = [] if columns else [{} for _ in range(len(split))]
        for batch in _batches(split, columns, 1 << 14) if columns else []:
            rows += _arrow.records(batch, schema)
        cells = {**({"split": str(name)} if name else {}), **more_cells}
        lines.append(_arrow.json_lines([{**row, **cells} for row in rows]))
    try:
        return _arrow.json_list(lines)
    except ValueError:
        raise _core.Error("the data set has no rows") from None


def _in_place(split: Any) -> list[tuple[Path | bytes, str]]:
    """The cells of the Arrow files that the data set is mapped from; none unless it has all their rows."""
    from datasets.table import list_table_cache_files

    column = _arrow.sound_column(_schema(split))
    sounds: list[tuple[Path | bytes, str]] = []
    for file in map(Path, list_table_cache_files(split.data)):
        shard = _arrow.Shard(file) if file.suffix == ".arrow" else None
        if shard is None or shard.sound != column:
            return []
        sounds += [(file, name) if inside else (Path(name), "") for name, inside in shard.sounds()]
    if len(sounds) != split.data.num_rows or not hasattr(split, "_indices"):
        return []
    order = split._indices  # after a shuffle, a filter or a selection
    return sounds if order is None else [sounds[row] for row in order.column(0).to_pylist()]


def _copied(split: Any) -> Iterator[tuple[Path | bytes, str]]:
    for batch in _batches(split, [str(_arrow.sound_column(_schema(split)))], ROWS_AT_ONCE):
        for cell in batch[0]:
            content = _arrow.sound_bytes(cell)
            path = (cell.as_py() or {}).get("path") if content is None else None
            yield Path(path) if path else content or b"", ""
