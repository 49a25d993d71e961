"""The manuscript's references: in the text, as a list, and for a reference manager."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, product
from string import ascii_lowercase

import pandas as pd

from lantm_core.core.xml_text import one_line
from lantm_core.features.field.study import field_in
from lantm_core.ingest.identities.authors import ris_name, short_name
from lantm_core.ingest.references.authors import separate_authors
from lantm_core.results.references import Work
from lantm_core.results.result import Study
from lantm_core.results.ris import ris

_MOST_AUTHORS = 6  # in the printed list
_UNDATED = "n.d."
_RIS_TYPES = {"article": "JOUR", "inproceedings": "CONF", "book": "BOOK"}
_BIBTEX_SOURCES = {"article": "journal", "inproceedings": "booktitle", "book": "publisher"}
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def document_works(study: Study, rows: Iterable[int]) -> dict[int, Work]:
    """A document without a title is called by its id: its text may not be the user's to share."""
    documents = study.corpus.documents.iloc[sorted(rows)]
    journals = field_in(study).members("journal")
    documents = documents.assign(authors=separate_authors(documents["authors"]))
    return {
        int(row): Work(
            authors=tuple(map(_printed_name, filter(str.strip, one["authors"].split(";")))),
            year=_UNDATED if pd.isna(one["year"]) else str(one["year"]),
            title=one_line(one["title"] or f"Document {one['id']}"),
            source=one_line(journals.get(row, "")),
            volume=one_line(one.get("volume", "")),
            pages=one_line(one.get("page", "")),
            doi=one_line(one["doi"]),
        )
        for row, one in documents.to_dict("index").items()
    }


def _printed_name(author: str) -> str:
    surname, comma, given = ris_name(one_line(author)).partition(",")
    return (surname.title() if comma and surname.isupper() else surname) + comma + given


def years_with_letters(works: Iterable[Work]) -> dict[Work, str]:
    """2011a and 2011b, where the text could not tell two works apart."""
    alike = defaultdict(list)
    for work in sorted(set(works), key=_alphabetically):
        alike[work.mention, work.year].append(work)
    years: dict[Work, str] = {}
    for group in alike.values():
        letters = ("".join(one) for n in count(1) for one in product(ascii_lowercase, repeat=n))
        years |= {work: work.year + (next(letters) if len(group) > 1 else "") for work in group}
    return {work: years[work] for work in sorted(years, key=_alphabetically)}


def _alphabetically(work: Work) -> tuple[str, ...]:
    return _ascii(work.mention).lower().lstrip(), work.year, work.title, work.doi


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def as_text(work: Work, year: str) -> str:
    named = [author for author in work.authors[:_MOST_AUTHORS] if author != "others"]
    authors = [short_name(author) if "," in author else author for author in named]
    names = ", ".join(authors) + (" et al." if len(authors) < len(work.authors) else "")
    place = ", ".join(filter(None, (work.source, work.volume, work.pages)))
    parts = (f"{names} ({year})", work.title) if names else (f"{work.title} ({year})",)
    text = " ".join(one if one[-1] in ".?!" else f"{one}." for one in (*parts, place) if one)
    return f"{text} https://doi.org/{work.doi}" if work.doi else text


def as_bibtex(works: Sequence[Work]) -> str:
    entries, used = [], Counter[str]()
    for work in works:
        word = next(iter(re.findall(r"[a-z]{4,}", _ascii(work.title).lower())), "")
        name = _ascii(work.authors[0].partition(",")[0]) if work.authors else "work"
        key = re.sub(r"\W", "", f"{name}{work.year}{word}".lower())
        used[key] += 1
        fields = {
            "author": " and ".join(work.authors).translate(_LATEX),
            "title": f"{{{work.title.translate(_LATEX)}}}",  # so that its capitals stay
            _BIBTEX_SOURCES.get(work.kind, "note"): work.source.translate(_LATEX),
            "volume": work.volume.translate(_LATEX),
            "pages": work.pages.translate(_LATEX).replace("–", "--"),
            "year": "" if work.year == _UNDATED else work.year,
            "doi": re.sub(r"[{}\\]", "", work.doi),
        }
        lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
        entries.append(f"@{work.kind}{{{key}{used[key] if used[key] > 1 else ''},\n{lines}\n}}\n")
    return "\n".join(entries)


def as_ris(works: Sequence[Work]) -> bytes:
    return ris(
        {
            "type_of_reference": _RIS_TYPES.get(work.kind, "GEN"),
            "title": work.title,
            "authors": [author for author in work.authors if author != "others"],
            "year": "" if work.year == _UNDATED else work.year,
            "secondary_title": work.source,
            "volume": work.volume,
            "start_page": work.pages.partition("–")[0],
            "end_page": work.pages.partition("–")[2],
            "doi": work.doi,
        }
        for work in works
    )
