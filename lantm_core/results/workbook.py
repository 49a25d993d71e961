"""Tables as the sheets of one Excel file.

XlsxWriter lays the sheets out, with their headers. Cell by cell it would take as long as training,
so Arrow writes the rows, a column at a time, in the format's own XML (ECMA-376, part 1, 18.3).
"""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from io import BytesIO
from numbers import Real
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name, xl_range

from lantm_core.core.numerics.threads import blocks
from lantm_core.results.cells import as_strings, holds_any, joined

_MOST_ROWS, _LONGEST_CELL = 1_048_575, 32_766  # Excel's limits, less the header and an ellipsis
_LONGEST_NAME, _WIDEST_COLUMN, _BLOCK_ROWS = 31, 70, 10_000
# Excel spells a control character as _x0001_, so such a spelling in a text needs an escape too.
_UNWRITABLE = [*map(chr, range(9)), *map(chr, range(11, 32)), "\ufffe", "\uffff"]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {c: f"_x{ord(c):04X}_" for c in _UNWRITABLE}


def workbook(tables: Mapping[str, pd.DataFrame], methods: str, created: date) -> bytes:
    sheets = dict(_sheets(tables))
    with Workbook(layout := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime.combine(created, time())})  # so the bytes repeat
        decimals = book.add_format({"num_format": "0.0000"})
        for title, table in sheets.items():
            _lay_out(book, title, table, decimals)
        sheet = book.add_worksheet("methods")
        sheet.set_column(0, 0, 120, book.add_format({"text_wrap": True}))
        for row, paragraph in enumerate(methods.split("\n\n")):
            sheet.write_string(row, 0, _literal(paragraph))
    parts = {f"xl/worksheets/sheet{n}.xml": table for n, table in enumerate(sheets.values(), 1)}
    buffer = BytesIO()
    with ZipFile(layout) as empty, ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as filled:
        for name in empty.namelist():
            xml, table = empty.read(name), parts.get(name)
            pieces = [xml] if table is None else _with_rows(xml, table, decimals.xf_index)
            is_huge = table is not None and table.size > 10**6  # some readers lack Zip64
            with filled.open(name, "w", force_zip64=is_huge) as file:
                file.writelines(pieces)
    return buffer.getvalue()


def _sheets(tables: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, table in tables.items():
        for part, rows in enumerate(blocks(len(table), _MOST_ROWS), 1):
            title = name[:_LONGEST_NAME] if part == 1 else f"{name[: _LONGEST_NAME - 5]} ({part})"
            yield title, table.iloc[rows]


def _lay_out(book: Workbook, title: str, table: pd.DataFrame, decimals: Format) -> None:
    sheet, heading = book.add_worksheet(title), book.add_format({"bold": True, "bottom": 1})
    for place, (name, cells) in enumerate(table.head(200).items()):
        is_float = cells.dtype.kind == "f"
        longest = 6 if is_float else max(map(len, map(str, cells.tolist())), default=0)
        width = min(max(longest, len(str(name)) + 3) + 1, _WIDEST_COLUMN)
        sheet.set_column(place, place, width, decimals if is_float else None)
        sheet.write_string(0, place, _literal(str(name)), heading)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)


def _literal(text: str) -> str:
    """XlsxWriter would take <r>…</r> for raw XML."""
    return f"{text} " if text.endswith("</r>") else text


def _with_rows(sheet: bytes, table: pd.DataFrame, decimals: int) -> Iterator[bytes]:
    header, end, rest = sheet.partition(b"</sheetData>")
    used = xl_range(0, 0, len(table), table.shape[1] - 1)
    yield re.sub(rb'(?<=<dimension ref=")[^"]*', used.encode(), header)
    for block in blocks(len(table), _BLOCK_ROWS):
        rows = pa.array(np.arange(len(table))[block] + 2).cast(pa.string())
        cells = [
            pc.binary_join_element_wise(
                f'<c r="{xl_col_to_name(place)}', rows, _contents(column, decimals), ""
            )
            for place, (_, column) in enumerate(table.iloc[block].items())
        ]
        parts = '<row r="', rows, '">', *cells, "</row>"
        yield joined(pc.binary_join_element_wise(*parts, "", null_handling="replace"), "")
    yield end + rest


def _contents(column: pd.Series, decimals: int) -> pa.Array:
    """What follows each cell's address. An empty cell is null."""
    if column.dtype.kind == "b":
        return _between('" t="b"><v>', as_strings(column.astype("Int8")), "</v></c>")
    if column.dtype.kind in "iu":
        return _between('"><v>', as_strings(column), "</v></c>")
    if column.dtype.kind == "f":
        finite = as_strings(column.mask(np.isinf(column)))
        return _between(f'" s="{decimals}"><v>', finite, "</v></c>")
    written = as_strings(column.astype("str"))
    # Text stays text: never a formula, a link or a number.
    texts = _between('" t="inlineStr"><is><t xml:space="preserve">', _xml(written), "</t></is></c>")
    if column.dtype != object:
        return texts
    is_number = [isinstance(one, Real) and not isinstance(one, bool) for one in column.tolist()]
    return pc.if_else(
        pa.array(is_number, pa.bool_()), _between('"><v>', written, "</v></c>"), texts
    )


def _between(before: str, cells: pa.Array, after: str) -> pa.Array:
    return pc.binary_join_element_wise(before, cells, after, "")


def _xml(texts: pa.Array) -> pa.Array:
    lengths = pc.utf8_length(texts)
    if pc.any(is_long := pc.greater(lengths, _LONGEST_CELL)).as_py():
        cut = _between("", pc.utf8_slice_codeunits(texts, 0, _LONGEST_CELL), "…")
        texts = pc.if_else(is_long, cut, texts)
    if holds_any(texts, ["_x"]):
        texts = pc.replace_substring_regex(texts, "_x[0-9A-Fa-f]{4}_", r"_x005F\0")
    for character in holds_any(texts, _ESCAPES):
        texts = pc.replace_substring(texts, character, _ESCAPES[character])
    return pc.if_else(pc.equal(lengths, 0), None, texts)
