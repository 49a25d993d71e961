"""BibTeX, as people write it and as Scopus and Web of Science do."""

import logging
import re
from functools import lru_cache

import bibtexparser
from bibtexparser.model import Block, Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from lantm_core.errors import LantmError
from lantm_core.readers.addresses import CORRESPONDING
from lantm_core.readers.databases import REFERENCE_MANAGER, WEB_OF_SCIENCE, scopus_id
from lantm_core.readers.sources import Source
from lantm_core.readers.table import REFERENCE_END, Table, text_frame

# The parser logs each repeated key and field, which Scopus writes all the time and we accept.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_ACCENT = re.compile(r"\\[`'^\"~=.](?:\{\\?\w\}|\\?\w)|\\[a-zA-Z]+(?:\{\\?\w?\})?")
_SYNONYMS = {"booktitle": "journal", "journaltitle": "journal", "editor": "author"}


def read_bibtex(source: Source) -> list[Table]:
    library = bibtexparser.parse_string(source.open().read())
    strings = {string.key.lower(): string.value for string in library.strings}
    rows, broken = [], []
    for block in library.blocks:
        if entry := _entry(block):
            rows.append(_row(entry, strings))
        elif isinstance(block, ParsingFailedBlock):
            broken.append((block.start_line or 0) + 1)
    if not rows:
        raise LantmError("it holds no whole BibTeX entry. Check its braces, or export it again.")
    cells, advice = text_frame(rows), []
    if broken:
        advice.append(
            f"{len(broken):,} entries were left out because their braces or commas are wrong (the "
            f"first is on line {broken[0]:,}). Correct them, or export in another format."
        )
    if "unique-id" in cells:
        database = WEB_OF_SCIENCE
    else:
        database = "Scopus" if source.head.lstrip().startswith("Scopus") else REFERENCE_MANAGER
    return [Table("BibTeX", cells, database=database, advice=advice)]


def _entry(block: Block | None) -> Entry | None:
    """A repeated key or field is no reason to lose an entry."""
    while isinstance(block, ParsingFailedBlock):
        block = block.ignore_error_block
    return block if isinstance(block, Entry) else None


def _row(entry: Entry, strings: dict[str, str]) -> dict[str, str]:
    raw = {field.key.strip().lower(): str(field.value) for field in reversed(entry.fields)}
    row = {name: _plain(strings.get(value.lower(), value)) for name, value in raw.items()}
    for name, usual in _SYNONYMS.items():
        row.setdefault(usual, row.get(name, ""))
    if cited := raw.get("cited-references"):  # Web of Science puts one on each line
        lines = (_plain(line).removesuffix(".") for line in cited.splitlines())
        row["cited-references"] = "".join(line + REFERENCE_END for line in lines)
    row["author"] = row["author"].replace(" and ", "; ")
    if "unique-id" in raw:
        row |= _addresses(raw.get("affiliation", ""), set(row["author"].split("; ")))
    key = scopus_id(row.get("url", "")) or entry.key.strip()
    return row | {"id": key, "type": row.get("type", entry.entry_type)}


def _addresses(lines: str, authors: set[str]) -> dict[str, str]:
    """Web of Science gives each address a line, after its authors, the corresponding one first."""
    corresponding, others = [], []
    for line in map(_plain, lines.splitlines()):
        if CORRESPONDING.search(line):
            corresponding.append(line)
        else:
            parts = line.rpartition("; ")[2].split(", ")
            others.append(", ".join(parts[2:] if ", ".join(parts[:2]) in authors else parts))
    return {"affiliation": "; ".join(others), "reprint address": "; ".join(corresponding)}


def _plain(value: str) -> str:
    """Commands are converted one by one: exports leave %, $ and & bare, so they are not LaTeX."""
    if value[:1] == '"' == value[-1:] and value.count('"') - value.count('\\"') == 2:
        value = value[1:-1]
    value = re.sub(r"\\([&%_#$])", r"\1", _ACCENT.sub(lambda found: _command(found[0]), value))
    return " ".join(value.replace("{", "").replace("}", "").split())


@lru_cache(maxsize=4096)
def _command(latex: str) -> str:
    return str(LatexNodes2Text().latex_to_text(latex))
