"""The works that the methods cite.

Each folder keeps its own in a references.bib, in plain Unicode. A sentence cites one by saying
"Page et al., 2021", "Sievert and Shirley, 2014" or "Hisano (2019)".
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import shorten


@dataclass(frozen=True)
class Work:
    """authors: each as "Surname, Given names". The last is "others" if the list is cut."""

    authors: tuple[str, ...]
    year: str
    title: str
    source: str = ""
    volume: str = ""
    pages: str = ""
    doi: str = ""
    kind: str = "article"  # as BibTeX has it

    @property
    def mention(self) -> str:
        """Who is named in the text, without the year."""
        names = [author.partition(",")[0] for author in self.authors]
        if len(names) > 2 or "others" in names:
            return f"{names[0]} et al."
        return " and ".join(names) or f"“{shorten(self.title, 45, placeholder='…')}”"

    def is_cited_in(self, text: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(self.mention)}(, | \(){self.year}", text))


def works_cited_in(text: str) -> list[Work]:
    return [work for work in _known_works() if work.is_cited_in(text)]


@cache
def _known_works() -> list[Work]:
    import bibtexparser

    works = {}
    for path in sorted(Path(__file__).parents[1].rglob("references.bib")):
        for entry in bibtexparser.parse_string(path.read_text("utf-8")).entries:
            known = {field.key: " ".join(field.value.split()) for field in entry.fields}
            sources = (known.get(key) for key in ("journal", "booktitle", "publisher", "note"))
            work = Work(
                tuple(known["author"].split(" and ")),
                known["year"],
                known["title"],
                next(filter(None, sources), ""),
                known.get("volume", ""),
                known.get("pages", ""),
                known.get("doi", ""),
                entry.entry_type,
            )
            works[work.mention, work.year, work.title.lower()] = work
    return list(works.values())
