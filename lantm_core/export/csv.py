"""CSV that opens correctly in Excel: UTF-8 with a byte-order mark, and no text that runs."""

from io import BytesIO
from pathlib import Path
from typing import IO

import pandas as pd

from lantm_core.data.formula_guard import guard


def write_csv(table: pd.DataFrame, target: Path | IO[bytes]) -> None:
    text = table.select_dtypes(include=["object", "string", "category"]).columns
    safe = table.copy(deep=False)
    for name in text:
        if not _holds_numbers(table[name]):
            safe[name] = guard(table[name].astype("str"))
    header = list(guard(pd.Series(table.columns, dtype="str")))
    safe.to_csv(target, index=False, header=header, encoding="utf-8-sig", lineterminator="\r\n")


def csv_bytes(table: pd.DataFrame) -> bytes:
    buffer = BytesIO()
    write_csv(table, buffer)
    return buffer.getvalue()


def _holds_numbers(cells: pd.Series) -> bool:
    """Whole and other numbers in one column are objects, yet a minus sign is no formula."""
    kinds = ("integer", "floating", "mixed-integer-float")
    return bool(cells.dtype == object and pd.api.types.infer_dtype(cells) in kinds)
