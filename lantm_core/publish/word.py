"""The manuscript as a Word file, in Word's own styles, with numbers that Word keeps up to date."""

import re
from datetime import datetime, time
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from lantm_core.core.xml_text import one_line
from lantm_core.publish.checklist import CHECKLIST_TITLE, checklist
from lantm_core.publish.manuscript import MENTION, Exhibit, Heading, Manuscript, Prompt
from lantm_core.results.printed import PrintedTable

WORD_FILE = "manuscript.docx"
_FONT, _PAGE, _MARGIN = "Times New Roman", (210, 297), 20
_WIDTH = _PAGE[0] - 2 * _MARGIN
# Size, bold, and the points before and after.
_STYLES = {
    "Normal": (11, False, 0, 8),
    "Title": (18, True, 0, 12),
    "Heading 1": (14, True, 14, 6),
    "Heading 2": (11, True, 10, 3),
    "Caption": (9.5, False, 8, 10),
    "Quote": (11, False, 0, 8),
    "Bibliography": (10, False, 0, 4),
    "Figure": (11, False, 8, 0),
    "Table Text": (9, False, 1.5, 1.5),
    "Table Heading": (9, True, 2, 2),
    "Table Note": (8, False, 3, 10),
}


def word_file(manuscript: Manuscript) -> bytes:
    document = _blank()
    about = document.core_properties
    about.author = about.comments = about.last_modified_by = ""
    about.title = one_line(manuscript.title)[:255]
    about.created = about.modified = datetime.combine(manuscript.study.date, time())
    document.add_paragraph(one_line(manuscript.title), "Title")
    for block in manuscript.blocks:
        match block:
            case Heading():
                document.add_heading(block.text, block.level)
            case Prompt():
                document.add_paragraph(f"[{block.text}]", "Quote")
            case Exhibit():
                _add_exhibit(document, block)
            case _:
                _add_prose(document.add_paragraph(), block)
    document.add_heading("References", 1)
    for reference in manuscript.references:
        document.add_paragraph(reference)._p.style = "Bibliography"  # by id, which is far quicker
    document.add_heading(CHECKLIST_TITLE, 1).paragraph_format.page_break_before = True
    _add_table(document, checklist(manuscript))
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def _blank() -> Document:
    document = docx.Document()
    page, styles = document.sections[0], document.styles
    page.page_width, page.page_height = map(Mm, _PAGE)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    for name, (size, bold, before, after) in _STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, styles["Normal"].type)
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's fonts would win over ours
        font, look = style.font, style.paragraph_format
        font.name, font.size, font.bold, font.color.rgb = _FONT, Pt(size), bold, RGBColor(0, 0, 0)
        look.space_before, look.space_after = Pt(before), Pt(after)
        look.line_spacing = 1.15 if name == "Normal" else 1
    styles["Quote"].font.color.rgb = RGBColor(95, 104, 119)
    styles["Figure"].paragraph_format.keep_with_next = True
    styles["Caption"].paragraph_format.keep_together = True
    hanging = styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(8), Mm(-8)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(footer, "PAGE", "1")
    return document


def _add_prose(paragraph: Paragraph, text: str) -> None:
    for place, piece in enumerate(MENTION.split(text)):
        if place % 2:
            _add_field(paragraph, rf"REF {_bookmark(piece)} \h \* MERGEFORMAT", piece)
        else:
            paragraph.add_run(piece)


def _add_field(paragraph: Paragraph, instruction: str, shown: str, bold: bool = False) -> None:
    field, run = OxmlElement("w:fldSimple", {qn("w:instr"): instruction}), paragraph.add_run(shown)
    run.bold = bold or None
    field.append(run._r)
    paragraph._p.append(field)


def _bookmark(label: str) -> str:
    return "_Ref" + re.sub(r"\W", "", label)


def _add_exhibit(document: Document, exhibit: Exhibit) -> None:
    if table := exhibit.table:
        _add_caption(document, exhibit).paragraph_format.keep_with_next = True
        _add_table(document, table)
        return
    for number, page in enumerate(exhibit.result.figures()):
        run = document.add_paragraph(style="Figure").add_run()
        picture = run.add_picture(BytesIO(page.file("png")), width=Mm(_WIDTH))
        picture._inline.docPr.set("descr", one_line(page.title))
        if number:
            document.add_paragraph(f"{exhibit.label}, continued.", "Caption")
        else:
            _add_caption(document, exhibit)


def _add_caption(document: Document, exhibit: Exhibit) -> Paragraph:
    paragraph = document.add_paragraph(style="Caption")
    id = {qn("w:id"): str(2 * exhibit.number + (exhibit.kind == "Table"))}
    name = {qn("w:name"): _bookmark(exhibit.label)}
    paragraph._p.append(OxmlElement("w:bookmarkStart", id | name))
    paragraph.add_run(f"{exhibit.kind} ").bold = True
    _add_field(paragraph, rf"SEQ {exhibit.kind} \* ARABIC", str(exhibit.number), bold=True)
    paragraph._p.append(OxmlElement("w:bookmarkEnd", id))
    paragraph.add_run(". ").bold = True
    paragraph.add_run(one_line(exhibit.caption))
    return paragraph


def _add_table(document: Document, table: PrintedTable) -> None:
    """Three rules, a heading that repeats on each page, and no break in a short table."""
    rows = [list(table.cells), *table.cells.to_numpy().tolist()]
    grid = document.add_table(len(rows), len(table.widths))
    grid.autofit = False
    widths = _widths(table)
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for place, (row, texts) in enumerate(zip(grid.rows, rows, strict=True)):
        for name in ("w:cantSplit", "w:tblHeader")[: 1 if place else 2]:
            row._tr.get_or_add_trPr().append(OxmlElement(name))
        for cell, text, width, part in zip(row.cells, texts, widths, table.widths, strict=True):
            cell.width, paragraph = width, cell.paragraphs[0]
            paragraph._p.style = "TableText" if place else "TableHeading"
            paragraph.add_run(one_line(text))
            paragraph.paragraph_format.keep_with_next = len(rows) <= 12 or place == 0
            if not part:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if place in (0, len(rows) - 1):
                _rule(cell, ("bottom",) if place else ("top", "bottom"))
    document.add_paragraph(one_line(table.note), "Table Note")


def _widths(table: PrintedTable) -> list[Mm]:
    """A column of numbers gets what its longest word needs, and the others share the rest."""
    needs = [
        0 if part else 5.2 + 1.7 * max(map(len, " ".join([name, *table.cells[name]]).split()))
        for name, part in zip(table.cells, table.widths, strict=True)
    ]
    unit = (_WIDTH - sum(needs)) / (sum(table.widths) or 1)
    return [Mm(need or unit * part) for need, part in zip(needs, table.widths, strict=True)]


def _rule(cell: _Cell, sides: tuple[str, ...]) -> None:
    borders = OxmlElement("w:tcBorders")
    for side in sides:
        borders.append(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}))
    cell._tc.get_or_add_tcPr().append(borders)
