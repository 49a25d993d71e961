"""CSV that opens correctly in Excel: UTF-8 with a byte-order mark, and no text that runs."""

import codecs
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lantm_core.core.formula_guard import guard
from lantm_core.core.numerics.threads import blocks, in_threads

_BLOCK_ROWS = 10_000


def write_csv(table: pd.DataFrame, target: Path | IO[bytes]) -> None:
    """pandas' own writer takes five times as long, and Arrow's puts quotes around all text."""
    header = pd.DataFrame([table.columns], dtype="str")
    parts = [header, *(table.iloc[rows] for rows in blocks(len(table), _BLOCK_ROWS))]
    with target.open("wb") if isinstance(target, Path) else nullcontext(target) as file:
        file.write(codecs.BOM_UTF8)
        file.writelines(in_threads(_lines, parts))


def _lines(table: pd.DataFrame) -> bytes:
    if table.empty:
        return b""
    cells = [_cells(column) for _, column in table.items()]
    lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
    if len(cells) == 1:
        lines = pc.if_else(pc.equal(lines, ""), '""', lines)  # or readers would skip the row
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\r\n")[0]
    return bytes(text.as_buffer()) + b"\r\n"


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
        return _strings(column)
    written = column.astype("str")
    text = _strings(written if _holds_numbers(column) else guard(written))
    # One search of all the bytes is far quicker than one of each cell, and most columns pass it.
    found = list(filter(bytes(text.buffers()[2] or b"").__contains__, (b'"', b",", b"\r", b"\n")))
    if not found:
        return text
    quotes = pc.if_else(pc.match_substring_regex(text, r'[",\r\n]'), '"', "")
    text = pc.replace_substring(text, '"', '""') if b'"' in found else text
    return pc.binary_join_element_wise(quotes, text, quotes, "")


def _strings(column: pd.Series) -> pa.Array:
    """In one piece, and without the rest of any table that it is cut from."""
    return pa.concat_arrays(pa.chunked_array(pa.array(column)).chunks).cast(pa.string())


def csv_bytes(table: pd.DataFrame) -> bytes:
    buffer = BytesIO()
    write_csv(table, buffer)
    return buffer.getvalue()


def _holds_numbers(cells: pd.Series) -> bool:
    """Whole and other numbers in one column are objects, yet a minus sign is no formula."""
    kinds = ("integer", "floating", "mixed-integer-float")
    return bool(cells.dtype == object and pd.api.types.infer_dtype(cells) in kinds)
