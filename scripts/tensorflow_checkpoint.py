"""Reads the arrays of a TensorFlow checkpoint without TensorFlow.

Its index is a LevelDB table, from each variable's name to a protocol buffer that says where its bytes lie.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np

FOOTER_BYTES = 48
FLOAT32 = 1


def varint(stream: BytesIO) -> int:
    value = shift = 0
    while (byte := stream.read(1)[0]) & 0x80:
        value |= (byte & 0x7F) << shift
        shift += 7
    return value | byte << shift


def fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """The number and value of each field of a protocol buffer."""
    stream = BytesIO(message)
    while stream.tell() < len(message):
        number, wire_type = divmod(varint(stream), 8)
        if wire_type == 0:
            yield number, varint(stream)
        else:
            yield number, stream.read(varint(stream) if wire_type == 2 else {1: 8, 5: 4}[wire_type])


def block(table: bytes, handle: BytesIO) -> Iterator[tuple[bytes, bytes]]:
    """The keys and values of the block at `handle`. Each key shares a prefix with the one before."""
    start = varint(handle)
    end = start + varint(handle)
    if table[end] != 0:
        raise ValueError("the checkpoint's index is compressed")
    restarts = int.from_bytes(table[end - 4 : end], "little")
    entries = table[start : end - 4 * (restarts + 1)]
    stream, key = BytesIO(entries), b""
    while stream.tell() < len(entries):
        shared, own, size = varint(stream), varint(stream), varint(stream)
        key = key[:shared] + stream.read(own)
        yield key, stream.read(size)


def read_checkpoint(index: bytes, data: bytes) -> dict[str, np.ndarray]:
    """The variables of 32-bit floats in a checkpoint of one shard."""
    footer = BytesIO(index[-FOOTER_BYTES:])
    varint(footer), varint(footer)  # where the metadata is
    arrays = {}
    for _, handle in block(index, footer):
        for name, message in block(index, BytesIO(handle)):
            entry = dict(fields(message))
            if name and entry[1] == FLOAT32:
                shape = [dict(fields(axis))[1] for _, axis in fields(entry.get(2, b""))]
                arrays[name.decode()] = np.frombuffer(data, "<f4", entry[5] // 4, entry.get(4, 0)).reshape(
                    shape
                )
    return arrays
