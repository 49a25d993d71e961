"""A figure's SVG as PDF, by Typst, and that as PNG, by PDFium. Both leave the interpreter free."""

import struct
import threading
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pypdfium2
import typst

from lantm_core.charts.print.fonts import font_folders

FORMATS, _DPI = ("svg", "pdf", "png"), 300

# The figure comes in as data, so none of its text is read as markup. With no date, the same
# project gives the same bytes.
_PAGE = b"""
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.figure), format: "svg")
"""
_PDFIUM = threading.Lock()  # it serves one thread at a time


def as_pdf(svg: str) -> bytes:
    compiler = typst.Compiler(_PAGE, font_paths=_fonts(font_folders()), sys_inputs={"figure": svg})
    pdf = compiler.compile(format="pdf", pdf_tags=False)
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _fonts(folders: tuple[Path, ...]) -> typst.Fonts:
    return typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=list(folders)
    )


def as_png(pdf: bytes) -> bytes:
    """Pillow tries four filters on each row, which takes three times as long and saves nothing."""
    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        bitmap = document[0].render(_DPI / 72, rev_byteorder=True)
        pixels = bitmap.to_numpy().reshape(bitmap.height, -1)
        rows = np.pad(pixels, ((0, 0), (1, 0)))  # each begins with its filter, and 0 is none
        bitmap.close()
    chunks = [
        b"IHDR" + struct.pack(">IIBBxxx", bitmap.width, bitmap.height, 8, 2),  # 8-bit RGB
        b"pHYs" + struct.pack(">IIB", *[round(_DPI / 0.0254)] * 2, 1),  # pixels to the metre
        b"IDAT" + zlib.compress(rows.data, 1),
        b"IEND",
    ]
    framed = ((len(one) - 4).to_bytes(4) + one + zlib.crc32(one).to_bytes(4) for one in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
