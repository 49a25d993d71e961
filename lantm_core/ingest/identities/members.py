"""Each document's authors, institutions, journal, countries and keywords, under one name each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple, TypeVar

import pandas as pd

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.ingest.identities.countries import address_country, country_code, country_name
from lantm_core.ingest.identities.document_types import split_types
from lantm_core.ingest.identities.institutions import institutions
from lantm_core.ingest.identities.journals import journals
from lantm_core.ingest.identities.keywords import (
    are_index_terms,
    keyword_names,
    without_subheadings,
)
from lantm_core.ingest.identities.people import people

Items = TypeVar("Items", pd.Series, pd.DataFrame)
Synonyms = Mapping[str, str]
NO_SYNONYMS: Synonyms = MappingProxyType({})
_SAME_NAMES = {"corresponding_country": "country", "index_keyword": "keyword"}
_ANY = "countries", "affiliations"
_CORRESPONDING = "corresponding_countries", "corresponding_address"


class Kind(NamedTuple):
    """rule: how they are counted, for a caption. method: how they were identified, for a paper."""

    heading: str
    plural: str
    rule: str
    method: str


_KEYWORD_RULE = "Variant spellings and acronyms are joined."
_KEYWORD_METHOD = (
    "Keywords were unified across letter case, hyphens, plurals, British and American spellings, "
    "and the acronyms that the records spelt out."
)
_COUNTRY_METHOD = "Countries were taken from the authors' addresses."
KINDS = {
    "journal": Kind(
        "Source",
        "sources",
        "Sources include journals, conference proceedings and books.",
        "Source titles were unified across spellings and abbreviations, and by ISSN where the "
        "records gave one.",
    ),
    "author": Kind(
        "Author",
        "authors",
        "Namesakes are told apart as far as the records allow, and group authors are left out.",
        "Authors were told apart automatically, by author identifiers and full names where the "
        "records gave them, and otherwise by shared co-authors and institutions; group authors "
        "were left out.",
    ),
    "institution": Kind(
        "Institution",
        "institutions",
        "A document counts once for each university, hospital or agency in its authors' addresses.",
        "Institutions were the database's own where it listed them, and otherwise the university, "
        "hospital or agency in each address, with abbreviations and variant spellings unified.",
    ),
    "country": Kind(
        "Country",
        "countries",
        "A document counts once for each country in its authors' addresses.",
        _COUNTRY_METHOD,
    ),
    "corresponding_country": Kind(
        "Country",
        "countries of corresponding authors",
        "A document counts for one country: its first corresponding author's, or else that of its "
        "first address.",
        _COUNTRY_METHOD,
    ),
    "keyword": Kind("Keyword", "author keywords", _KEYWORD_RULE, _KEYWORD_METHOD),
    "index_keyword": Kind("Keyword", "database keywords", _KEYWORD_RULE, _KEYWORD_METHOD),
}


class Join(NamedTuple):
    """Count `label`, a printed name or a spelling in any letter case, as `into`; "" drops it."""

    kind: str
    label: str
    into: str


class Part(NamedTuple):
    """Count `spelling` apart from those that it was joined with, under its own name."""

    kind: str
    spelling: str


Corrections = tuple[Join | Part, ...]


def members(
    corpus: Corpus, kind: str, synonyms: Synonyms = NO_SYNONYMS, corrections: Corrections = ()
) -> pd.Series:
    """One name a row, indexed by document; no document has a name twice.

    kind: one of `KINDS`, or document_type.
    synonyms: for keywords, the term that replaces each variant.
    corrections: the user's, oldest first. Those of other kinds are passed over.
    """
    names = mentions(corpus, kind, synonyms, corrections)["name"]
    return names[~pd.MultiIndex.from_arrays([names.index, names]).duplicated()]


def corrected(mentions: pd.DataFrame, kind: str, corrections: Corrections) -> pd.DataFrame:
    """`mentions` has a spelling and a name on each row. The user's later word wins."""
    kind = _SAME_NAMES.get(kind, kind)
    own = [one for one in corrections if _SAME_NAMES.get(one.kind, one.kind) == kind]
    if not own:
        return mentions
    codes, pairs = pd.factorize(pd.MultiIndex.from_frame(mentions[["spelling", "name"]]))
    names = [name for _, name in pairs]
    spelt, named = defaultdict(set), defaultdict(set)
    for at, (spelling, name) in enumerate(pairs):
        spelt[spelling.casefold()].add(at)
        named[name.casefold()].add(at)

    def known_as(label: str) -> set[int]:
        return named[label.casefold()] or spelt[label.casefold()]

    for correction in own:
        if isinstance(correction, Part):
            moved, name = set(spelt[correction.spelling.casefold()]), correction.spelling
            name = min((pairs[at][0] for at in moved), default=name)
            name += " (apart)" if named[name.casefold()] - moved else ""
        else:
            moved = set(known_as(correction.label))
            stay = Counter(names[at] for at in sorted(known_as(correction.into) - moved))
            name = max(stay, key=stay.__getitem__, default=correction.into)
        for at in moved:
            named[names[at].casefold()].discard(at)
            names[at] = name
        named[name.casefold()] |= moved if name else set()
    changed = mentions.assign(name=pd.array(names, dtype="str")[codes])
    return changed[changed["name"] != ""]


def mentions(
    corpus: Corpus, kind: str, synonyms: Synonyms = NO_SYNONYMS, corrections: Corrections = ()
) -> pd.DataFrame:
    """spelling (as the file has it) and name (as it is counted), indexed by document."""
    known = _known(corpus)
    key = kind, tuple(synonyms.items()) if kind.endswith("keyword") else ()
    if key not in known:
        found = _read(corpus, kind, synonyms).astype("str")
        known[key] = found[found["name"] != ""]
    return corrected(known[key], kind, corrections)


def column(corpus: Corpus, name: str) -> pd.Series:
    """A column of text that an older project, or a user's own table, may lack."""
    documents = corpus.documents
    return documents[name] if name in documents else pd.Series("", documents.index, "str")


@cached
def _known(corpus: Corpus) -> dict[object, pd.DataFrame]:
    """One entry for a corpus, so that its kinds don't push each other out of the cache."""
    return {}


def _read(corpus: Corpus, kind: str, synonyms: Synonyms) -> pd.DataFrame:
    def columns(*names: str) -> pd.DataFrame:
        return pd.DataFrame({name: column(corpus, name) for name in names})

    match kind:
        case "author":
            names = columns("authors", "author_full_names", "author_ids", "group_authors")
            names = names.iloc[corpus.rows_by_id()]  # or the files' order would settle the ties
            return people(names, members(corpus, "institution")).sort_index(kind="stable")
        case "institution":
            addresses = _or(*(_items(column(corpus, one[1])) for one in (_ANY, _CORRESPONDING)))
            countries = _each(members(corpus, "country"), country_code)
            return institutions(_items(column(corpus, "institutions")), addresses, countries)
        case "journal":
            return journals(columns("journal", "issn", "journal_abbreviation", "document_type"))
        case "country":
            return _or(_countries(corpus, *_ANY), _countries(corpus, *_CORRESPONDING))
        case "corresponding_country":
            both = _or(_countries(corpus, *_CORRESPONDING), mentions(corpus, "country"))
            return both[~both.index.duplicated()]
        case "keyword" | "index_keyword":
            listed = _items(_keywords(corpus)[kind == "index_keyword"])
            return _named(listed, keyword_names(listed.tolist(), synonyms).__getitem__)
        case "document_type":
            return _named(column(corpus, "document_type"), lambda cell: split_types(cell)[0])
    raise ValueError(kind)


def _keywords(corpus: Corpus) -> tuple[pd.Series, pd.Series]:
    """The authors' and the database's. Older projects may have the latter among the former."""
    documents, index = corpus.documents, column(corpus, "index_keywords")
    own = column(corpus, "author_keywords" if "author_keywords" in documents else "keywords")
    if index.eq("").all():
        is_index = own.map(are_index_terms).astype(bool)
        own, index = own.mask(is_index, ""), own.where(is_index, "")
    return own, _each(index, without_subheadings)


def _countries(corpus: Corpus, listed: str, addresses: str) -> pd.DataFrame:
    """Those that the database lists, or else those of the addresses."""
    found = []
    for name, code_of in [(listed, country_code), (addresses, address_country)]:
        items = _items(column(corpus, name))
        codes = _each(items, code_of)
        items, codes = items[codes != ""], codes[codes != ""]
        written = _each(items, _last_piece) if name == addresses else items
        found.append(pd.DataFrame({"spelling": written, "name": _each(codes, country_name)}))
    return _or(*found)


def _last_piece(address: str) -> str:
    """USA, England or Peoples R China, as VOSviewer's thesaurus files have them."""
    last = address.rpartition(",")[2].strip()
    return "USA" if last.endswith(" USA") else last


def _items(cells: pd.Series) -> pd.Series:
    items = cells[cells != ""].str.split(";").explode().astype("str").str.strip()
    return items[items != ""]


def _each(cells: pd.Series, change: Callable[[str], str]) -> pd.Series:
    return pd.Series(list(map(cache(change), cells.tolist())), cells.index, "str")


def _named(spellings: pd.Series, name: Callable[[str], str]) -> pd.DataFrame:
    return pd.DataFrame({"spelling": spellings, "name": _each(spellings, name)})


def _or(own: Items, others: Items) -> Items:
    """`others` stand in for the documents that have none of their `own`."""
    return pd.concat([own, others[~others.index.isin(own.index)]]).sort_index(kind="stable")
