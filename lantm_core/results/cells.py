"""A table's columns as Arrow text, for the writers that treat a whole column at once."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def as_strings(column: pd.Series) -> pa.Array:
    """In one piece, and without the rest of any table that it is cut from."""
    cells = pa.array(column)
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return pa.concat_arrays(chunks or [pa.array([], cells.type)]).cast(pa.string())


def holds_any(cells: pa.Array, texts: Iterable[str]) -> list[str]:
    """Those of `texts` that may occur. One search of all the bytes beats one of each cell."""
    whole = bytes(cells.buffers()[2] or b"")
    return [text for text in texts if text.encode() in whole]


def joined(cells: pa.Array, separator: str) -> bytes:
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), separator)[0]
    return bytes(text.as_buffer())
