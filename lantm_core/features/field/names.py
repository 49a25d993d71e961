"""Which documents have which names: people, places, keywords, and the works that they cite."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.errors import LantmError
from lantm_core.core.numerics.patterns import contains
from lantm_core.ingest.identities import members
from lantm_core.ingest.identities.authors import is_group, short_name
from lantm_core.ingest.identities.letter_case import title_case
from lantm_core.ingest.identities.members import Corrections, Kind
from lantm_core.ingest.references.keys import replace
from lantm_core.project.history import VERSION
from lantm_core.project.store import Store

KINDS = members.KINDS | {
    "reference": Kind(
        "Reference",
        "references",
        "A work counts the documents that cite it, whether or not it is in the collection.",
        "",
    )
}
Titles = tuple[tuple[int, str, str, str, str], ...]
FETCHED = ["doi", "title", "authors", "year"]
_PARTS = [*FETCHED, "journal", "volume", "page"]
_SURNAME_AND_INITIALS = r"^((?:\p{L}[\p{L}'-]+ )*?\p{L}[\p{L}'-]+),? ((?:\p{Lu}[. -]{0,2}){1,3})$"


class Rules(NamedTuple):
    """What the names depend on, apart from the records.

    titles: a row of `outside_works` with the doi, title, authors and year that were fetched for it.
    store: where the names are kept once they are found, for other processes and later days.
    """

    synonyms: tuple[tuple[str, str], ...] = ()
    corrections: Corrections = ()
    titles: Titles = ()
    store: Store | None = None


@dataclass(frozen=True, eq=False)
class Incidence:
    """matrix: (documents, names) of ones. The names are in alphabetical order."""

    matrix: sp.csr_matrix
    names: pd.Index

    @cached_property
    def counts(self) -> np.ndarray:
        """Each name's documents."""
        return np.bincount(self.matrix.indices, minlength=len(self.names))

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each document's names."""
        return np.diff(self.matrix.indptr)


@cached
def incidence(corpus: Corpus, kind: str, rules: Rules) -> Incidence:
    found = mentions(corpus, kind, rules)["name"]
    codes, names = pd.factorize(found, sort=True)
    ones = np.ones(len(found), np.int32)
    matrix = sp.csr_matrix((ones, (found.index.to_numpy(int), codes)), (len(corpus), len(names)))
    matrix.data[:] = 1
    return Incidence(matrix, names)


def mentions(corpus: Corpus, kind: str, rules: Rules) -> pd.DataFrame:
    """spelling and name, indexed by document."""
    return members.corrected(_stored(corpus, kind, rules), kind, rules.corrections)


def _stored(corpus: Corpus, kind: str, rules: Rules) -> pd.DataFrame:
    """A store that is damaged, or can't be written, is no reason to fail."""
    if rules.store:
        given = {"reference": rules.titles, "keyword": rules.synonyms}.get(kind.split("_")[-1])
        name = sha256(repr((VERSION, given)).encode()).hexdigest()[:16]
        store = rules.store.sub(kind)
        with suppress(LantmError, OSError, ValueError), store.lock():
            if not store.has(name):
                for outdated in store.names():
                    store.remove(outdated)
                store.write_table(name, _found(corpus, kind, rules).reset_index(names="row"))
            return store.read_table(name).set_index("row").rename_axis(None)
    return _found(corpus, kind, rules)


def _found(corpus: Corpus, kind: str, rules: Rules) -> pd.DataFrame:
    if kind == "reference":
        return _references(corpus, rules.titles)
    return members.mentions(corpus, kind, dict(rules.synonyms))


@cached
def _references(corpus: Corpus, titles: Titles) -> pd.DataFrame:
    """The works that each document cites, whether they are in the collection or outside it."""
    inside = corpus.citations if corpus.report.directed else corpus.citations[:0]
    cited, places = np.unique(inside[:, 1], return_inverse=True)
    own = corpus.documents.iloc[cited].assign(reference=corpus.headings.iloc[cited])
    parts = [one.reindex(columns=["reference", *_PARTS]) for one in (own, corpus.outside_works)]
    works = pd.concat([one.astype("str").fillna("") for one in parts], ignore_index=True)
    fetched = pd.DataFrame(titles, columns=["work", *FETCHED]).set_index("work").astype("str")
    gaps = works.iloc[fetched.index + len(cited)][FETCHED]
    works.loc[gaps.index, FETCHED] = gaps.mask(gaps.eq(""), fetched.set_axis(gaps.index))
    outside = corpus.outside_citations
    rows = np.concatenate([places, outside["work"] + len(cited)])
    table = pd.DataFrame({"spelling": works["reference"], "name": _work_names(works)}).iloc[rows]
    table = table.set_axis(np.concatenate([inside[:, 0], outside["document"]]))
    return table[~_are_unknown(works).to_numpy()[rows]]


def _are_unknown(works: pd.DataFrame) -> pd.Series:
    """`[Anonymous], 2019, ECOLOGY` stands for many works, though one with a book's title is one."""
    periodicals = ["", *works["journal"][works["volume"].ne("")].unique()]
    details = works["doi"] + works["title"] + works["volume"] + works["page"]
    is_anonymous = contains(works["reference"], r"(?i)^\[?anonymous")
    return is_anonymous & details.eq("") & works["journal"].isin(periodicals)


def _work_names(works: pd.DataFrame) -> pd.Series:
    """`Peng RD, 2011, Title`, or without a title `Peng RD, 2011, Science 334, 1226`. All differ."""
    first = _first_authors(works["authors"])
    titles, journals = _plain_titles(works["title"]), works["journal"]
    shouted = journals[titles.eq("") & journals.str.isupper()]
    journals = journals.mask(
        journals.index.isin(shouted.index),
        shouted.map({one: title_case(one, {}) for one in shouted.unique()}),
    )
    place = _listed((journals + " " + works["volume"]).str.strip(), works["page"])
    what = titles.mask(titles.eq(""), place)
    names = _listed(first, works["year"], what).mask(first.eq(""), _listed(what, works["year"]))
    names = names.mask(what.eq("") & first.eq(""), works["reference"])
    for detail in (place.mask(works["title"].eq(""), ""), works["doi"]):
        names = names.mask(names.duplicated(keep=False), _listed(names, detail))
    repeats = names[names.duplicated(keep=False)]
    names[repeats.index] += " (" + (repeats.groupby(repeats).cumcount() + 1).astype("str") + ")"
    return names


def _plain_titles(titles: pd.Series) -> pd.Series:
    """Without the quotation marks and the full stop of a list of references."""
    titles = titles.str.replace(r'^["“]([^"“”]*)["”]?$', r"\1", regex=True)
    is_unclosed = titles.str.startswith("“") & (titles.str.count("“") > titles.str.count("”"))
    return titles.mask(is_unclosed, titles.str.removeprefix("“")).str.rstrip(" .,")


def _first_authors(cells: pd.Series) -> pd.Series:
    """`Peng RD`. Most need only lose their commas and stops, which is done to all at once."""
    first = replace(cells, r"\s*(?:;|\|| and ).*", "")
    surnames, initials = (replace(first, _SURNAME_AND_INITIALS, part) for part in (r"\1", r"\2"))
    surnames = surnames.mask(surnames.str.isupper(), surnames.str.title())
    others = first[~contains(first, _SURNAME_AND_INITIALS)]
    first = surnames + " " + replace(initials, "[. -]", "")
    first[others.index] = others.map({one: _author(one) for one in others.unique()})
    return first


def _author(name: str) -> str:
    """Old records are in capitals. A body such as WHO or the World Bank stays as it is."""
    if name.startswith("*") or is_group(name):  # Web of Science stars a body
        name = name.lstrip("*")
        return title_case(name, {}) if name.isupper() and " " in name else name
    is_body = not any(word.isupper() or "," in word for word in name.split())
    surname, _, initials = short_name(name).rpartition(" ")
    if not surname or (is_body and not name.replace(" ", "").isalpha()):
        return name
    return f"{surname.title() if surname.isupper() else surname} {initials}"


def _listed(first: pd.Series, *others: pd.Series) -> pd.Series:
    """With commas between those that are not empty."""
    for other in others:
        first = (first + ", " + other).where(first.ne("") & other.ne(""), first + other)
    return first


def reference_labels(names: pd.Series) -> pd.Series:
    """`Peng RD, 2011`, and `Peng RD, 2011a` where two would be alike."""
    labels = names.str.extract(r"^([^,]+, [0-9]{4})\b", expand=False)
    places = labels.groupby(labels).cumcount()[labels.notna() & labels.duplicated(keep=False)]
    labels[places.index] += places.map(
        lambda at: chr(97 + int(at) % 26) * (1 + int(at) // 26)
    ).astype("str")
    return labels.fillna(names)
