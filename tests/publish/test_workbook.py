from datetime import date
from io import BytesIO

import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

from lantm_core.publish.features import run_results
from lantm_core.publish.publication import Publication
from lantm_core.results import workbook as module
from lantm_core.results.result import Study
from tests.support.hostile import HOSTILE_NAMES, HOSTILE_TITLE


def sheets_of(project):
    content = Publication(Study.of(project)).workbook()
    return pd.read_excel(BytesIO(content), sheet_name=None, engine="calamine")


def test_the_workbook_holds_every_table(project):
    sheets = sheets_of(project)
    assert {"documents", "links", "missed_papers", "trends", "citation_flow"} <= sheets.keys()
    assert "text" not in sheets["documents"]
    for result in run_results(Study.of(project)):
        both = sheets[result.name], result.table
        sheet, table = (one.astype(object).fillna("") for one in both)
        pd.testing.assert_frame_equal(sheet, table, check_dtype=False)


def test_no_cell_is_a_formula_or_a_link(hostile):
    book = openpyxl.load_workbook(BytesIO(Publication(Study.of(hostile)).workbook()))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    expected = {*HOSTILE_NAMES, HOSTILE_TITLE, "=2+2", "{=1+1}", "<r><t>x</t></r>"}
    assert expected <= {cell.value for cell in cells}


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(project, monkeypatch):
    monkeypatch.setattr(module, "_MOST_ROWS", 100)
    sheets = sheets_of(project)
    ids = [*sheets["document_topics"]["id"], *sheets["document_topics (2)"]["id"]]
    assert ids == list(project.run.corpus.documents["id"])


def test_every_kind_of_cell_comes_back_as_it_went_in():
    texts = ["a < b & c", "bell\x07", "_x0041_", " spaced ", "two\r\nlines", "007", "", None]
    table = pd.DataFrame(
        {
            "text": pd.Series(texts, dtype="str"),
            "mixed": pd.Series([3, "3", 0.5, "n/a", None, -2, "=1", 1e-9], dtype=object),
            "whole": pd.Series([1, None, *range(6)], dtype="Int64"),
            "real": [0.1, float("inf"), float("nan"), 1e300, -1e-300, 0.0, 1 / 3, 2.0],
            "flag": [True, False] * 4,
        }
    )
    content = module.workbook({"cells": table, "none": table[:0]}, "", date(2026, 3, 1))
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    _, *rows = book.get_sheet_by_name("cells").to_python()
    assert [list(column) for column in zip(*rows, strict=True)] == [
        [*texts[:-1], ""],
        [3, "3", 0.5, "n/a", "", -2, "=1", 1e-9],
        [1, "", *range(6)],
        [0.1, "", "", 1e300, -1e-300, 0.0, 1 / 3, 2.0],
        [True, False] * 4,
    ]
    assert book.get_sheet_by_name("none").to_python() == [list(table)]


def test_a_text_too_long_for_a_cell_is_cut_with_a_mark():
    content = module.workbook({"long": pd.DataFrame({"text": ["&" * 40_000]})}, "", date.today())
    assert openpyxl.load_workbook(BytesIO(content))["long"]["A2"].value == "&" * 32_766 + "…"
