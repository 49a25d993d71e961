"""A journal's sans-serif, and whichever installed fonts have the glyphs that it lacks."""

from functools import cache, lru_cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_LATIN = ("Arial", "Helvetica", "Liberation Sans")
_OTHER_SCRIPTS = (
    "DejaVu Sans",  # comes with matplotlib
    *("Yu Gothic", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),  # Windows
    *("Hiragino Sans", "PingFang SC", "Apple SD Gothic Neo", "Arial Unicode MS"),  # macOS
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "IPAexGothic"),
    *("Noto Sans Devanagari", "Noto Sans Bengali", "Noto Sans Thai"),
)
_SPARE = 1.02


@cache
def font_families() -> tuple[str, ...]:
    """Each glyph comes from the first of these that has it."""
    installed = set(font_manager.get_font_names())
    latin = [name for name in _LATIN if name in installed]
    return (*latin[:1], *(name for name in _OTHER_SCRIPTS if name in installed))


def font_folders() -> tuple[Path, ...]:
    files = (_file(family, bold) for family in font_families() for bold in (False, True))
    return tuple(dict.fromkeys(Path(file).parent for file in files))


@cache
def family_of(character: str) -> str | None:
    has_it = (one for one in font_families() if _font(one, False).get_char_index(ord(character)))
    return next(has_it, None)


def missing_glyphs(text: str) -> str:
    return "".join(one for one in sorted(set(text)) if one.isprintable() and not family_of(one))


@lru_cache(maxsize=20_000)
def measured(text: str, size: float, bold: bool = False) -> float:
    return _SPARE * size * sum(_advance(character, bold) for character in text)


@cache
def _advance(character: str, bold: bool) -> float:
    """The width in ems that `character` takes in the font that will draw it."""
    if not (family := family_of(character)):
        return 1.2  # the box that stands for a missing glyph
    font = _font(family, bold)
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100


def _font(family: str, bold: bool) -> FT2Font:
    return font_manager.get_font(_file(family, bold))


@cache
def _file(family: str, bold: bool) -> str:
    wanted = font_manager.FontProperties(family=[family], weight="bold" if bold else "normal")
    return font_manager.findfont(wanted)
