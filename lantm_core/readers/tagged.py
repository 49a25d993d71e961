"""Formats with a tag at the start of each line: RIS, Web of Science's plain text and MEDLINE."""

import re
from collections import defaultdict
from string import ascii_uppercase, digits

import rispy

from lantm_core.errors import LantmError
from lantm_core.readers.databases import REFERENCE_MANAGER, WEB_OF_SCIENCE, scopus_id
from lantm_core.readers.reference_lists import split_references
from lantm_core.readers.sources import Source
from lantm_core.readers.table import REFERENCE_END, Table, text_frame

Lines = dict[str, list[str]]

_TAGS = [first + second for first in ascii_uppercase for second in ascii_uppercase + digits]
_RIS_TAGS = {
    "title": "TI T1 CT BT",
    "abstract": "AB N2",
    "year": "PY Y1 DA",
    "doi": "DO DI",
    "authors": "AU A1 A2",
    "journal": "T2 JF JO JA J2",
    "volume": "VL",
    "page": "SP",
    "article number": "C7",
    "pmid": "PM",
    "author keywords": "KW",
    "affiliation": "AD",
    "type": "TY",
}
_MEDLINE_TAGS = {
    "id": "PMID",
    "pmid": "PMID",
    "title": "TI BTI TT",
    "abstract": "AB OAB",
    "year": "DP",
    "authors": "FAU AU CN",
    "journal": "JT TA",
    "volume": "VI",
    "page": "PG",
    "keywords": "OT MH",
    "index keywords": "MH",
    "affiliation": "AD",
    "type": "PT",
}
_LISTS = {"AU", "A1", "A2", "AF", "BE", "CA", "CN", "FAU", "KW", "OT", "MH", "PT", "AD", "C1"}
_KIND_OF_WORK = re.compile(r"[A-Za-z ,;]+")  # M3 also holds DOIs and subject codes
_MEDLINE_FIELD = re.compile(r"^([A-Z]{2,4}) {0,2}- (.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def read_ris(source: Source) -> list[Table]:
    entries, advice = _parse(source.open().read(), rispy.RisParser, "TY  - ", "ER  -")
    rows = [_ris_row(entry) for entry in entries]
    ids = " ".join(row["id"] for row in rows[:20])
    is_scopus = any("Scopus" in entry.get("DB", []) for entry in entries[:20]) or "2-s2.0" in ids
    database = "Scopus" if is_scopus else WEB_OF_SCIENCE if "WOS:" in ids else REFERENCE_MANAGER
    return [Table("RIS", text_frame(rows), database=database, advice=advice)]


def read_web_of_science(source: Source) -> list[Table]:
    entries, advice = _parse(source.open().read(), rispy.WokParser, "PT ", "ER")
    rows = [{tag: _joined(tag, lines) for tag, lines in entry.items()} for entry in entries]
    return [Table("plain text", text_frame(rows), database=WEB_OF_SCIENCE, advice=advice)]


def read_medline(source: Source) -> list[Table]:
    rows = []
    for record in re.split(r"(?m)^\ufeff?(?=PMID- )", source.open().read())[1:]:
        entry: Lines = defaultdict(list)
        for tag, value in _MEDLINE_FIELD.findall(record):
            entry[tag].append(" ".join(value.split()))
        entry["MH"] = [heading.partition("/")[0] for heading in entry["MH"]]
        ids = entry["LID"] + entry["AID"]
        doi = next((one.removesuffix(" [doi]") for one in ids if one.endswith("[doi]")), "")
        rows.append(
            _row(entry, _MEDLINE_TAGS) | {"doi": doi, "own keywords": _joined("OT", entry["OT"])}
        )
    return [Table("MEDLINE", text_frame(rows), database="PubMed")]


def _parse(
    text: str, parser: type[rispy.RisParser], start: str, end: str
) -> tuple[list[Lines], list[str]]:
    """Every line of every tag. Records are cut apart first, since rispy loses an unended one."""
    read = parser(
        mapping={tag: tag for tag in _TAGS},
        list_tags=set(_TAGS) - {parser.START_TAG},
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    records = re.split(rf"(?m)^\ufeff?(?={start})", text)[1:]
    if not records:
        raise LantmError("it holds no records. Check that it was downloaded completely.")
    ending = re.compile(rf"\n{end}[ \t]*(?:\n|$)")
    entries = [read.parse(f"{record}\n{end}")[0] for record in records]
    for entry in entries:
        entry[parser.START_TAG] = [entry[parser.START_TAG]]
    if ending.search(records[-1]):
        return entries, []
    return entries, ["Its last record is cut short. Download the file again: more may be missing."]


def _joined(tag: str, lines: list[str]) -> str:
    if tag == "CR":
        return "".join(line + REFERENCE_END for line in lines)
    return ("; " if tag in _LISTS else " ").join(filter(None, lines))


def _row(entry: Lines, tags: dict[str, str]) -> dict[str, str]:
    first = {name: next(filter(entry.get, own.split()), "") for name, own in tags.items()}
    return {name: _joined(tag, entry.get(tag, [])) for name, tag in first.items()}


def _ris_row(entry: Lines) -> dict[str, str]:
    row = _row(entry, _RIS_TAGS)
    links = entry.get("UR", []) + entry.get("L2", [])
    accession = next((one for one in entry.get("AN", []) if ":" in one), "")
    row["id"] = accession or scopus_id(" ".join(links)) or _joined("ID", entry.get("ID", []))
    row["doi"] = row["doi"] or next((link for link in links if "doi.org/" in link), "")
    if _KIND_OF_WORK.fullmatch(kind := _joined("M3", entry.get("M3", []))):
        row["type"] = kind
    references = entry.get("CR") or _noted_references(entry.get("N1", []))
    notes = "\n".join(entry.get("N1", [])).partition("References:")[0]
    return row | {"references": _joined("CR", references), "notes": notes}


def _noted_references(notes: list[str]) -> list[str]:
    """Scopus lists references in its last note, on one line or on many."""
    _, _, listed = re.sub(r"<[^>]{1,6}>", "", "\n" + "\n".join(notes)).partition("\nReferences:")
    return split_references(listed.strip())
