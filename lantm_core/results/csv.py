"""CSV that opens correctly in Excel: UTF-8 with a byte-order mark, and no text that runs."""

from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lantm_core.core.formula_guard import guard
from lantm_core.core.numerics.threads import blocks, in_threads
from lantm_core.results.cells import as_strings, holds_any, joined

_BLOCK_ROWS = 10_000


def write_csv(table: pd.DataFrame, target: Path | IO[bytes]) -> None:
    """pandas' own writer takes five times as long, and Arrow's puts quotes around all text."""
    header = ",".join(_cells(pd.Series(table.columns, dtype="str")).to_pylist())
    parts = [table.iloc[rows] for rows in blocks(len(table), _BLOCK_ROWS)]
    with target.open("wb") if isinstance(target, Path) else nullcontext(target) as file:
        file.write(f"{header}\r\n".encode("utf-8-sig"))
        file.writelines((in_threads if len(parts) > 1 else map)(_lines, parts))


def _lines(table: pd.DataFrame) -> bytes:
    if table.empty:
        return b""
    cells = [_cells(column) for _, column in table.items()]
    lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
    if len(cells) == 1:
        lines = pc.if_else(pc.equal(lines, ""), '""', lines)  # or readers would skip the row
    return joined(lines, "\r\n") + b"\r\n"


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
        return as_strings(column)
    written = column.astype("str")
    text = as_strings(written if _holds_numbers(column) else guard(written))
    if not (found := holds_any(text, '",\r\n')):
        return text
    quotes = pc.if_else(pc.match_substring_regex(text, r'[",\r\n]'), '"', "")
    text = pc.replace_substring(text, '"', '""') if '"' in found else text
    return pc.binary_join_element_wise(quotes, text, quotes, "")


def csv_bytes(table: pd.DataFrame) -> bytes:
    buffer = BytesIO()
    write_csv(table, buffer)
    return buffer.getvalue()


def _holds_numbers(cells: pd.Series) -> bool:
    """Whole and other numbers in one column are objects, yet a minus sign is no formula."""
    kinds = ("integer", "floating", "mixed-integer-float")
    return bool(cells.dtype == object and pd.api.types.infer_dtype(cells) in kinds)
