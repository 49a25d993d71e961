"""Collections with the fields of a database's export."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from lantm_core.core.corpus import Corpus, ImportReport
from lantm_core.features.field.counts import Field
from lantm_core.features.field.names import Rules
from lantm_core.features.field.results import FEATURE
from lantm_core.results.computed import computed

PLACES = (
    "Duke Univ, Durham, NC 27708 USA",
    "Univ Leeds, Leeds, England; Tsinghua Univ, Beijing, Peoples R China",
    "Univ Glasgow, Glasgow, Scotland; Univ Oxford, Oxford, England",
    "Natl Univ Singapore, Singapore, Singapore",
    "",
)
LONG_JOURNAL = (
    "PROCEEDINGS OF THE 51ST TECHNICAL SYMPOSIUM ON OCEANS, PLANETS AND GARDENS (OPG 2020)"
)


def with_details(run):
    """Document d has the address PLACES[d % 5] and d citations."""
    size = len(run.corpus)
    documents = run.corpus.documents.assign(
        times_cited=[str(row) for row in range(size)],
        affiliations=np.resize(PLACES, size),
        authors=np.resize(["Lee, AB; Chen, B", "Lee A.B.", "Müller, K; Chen, B; Roy, C"], size),
        author_ids=np.resize(["Lee, AB/57000001", "Lee A.B./57000001", ""], size),
        author_keywords=np.resize(["Deep-sea vents; tides", "deep sea vent", "Orbits"], size),
        document_type=np.resize(["Article", "Article", "Review", "Article"], size),
    )
    documents.loc[::7, "journal"] = LONG_JOURNAL
    return replace(run, corpus=replace(run.corpus, documents=documents))


def field_with(report=None, synonyms=None, **columns):
    """The field of a table with these columns, imported in March 2026."""
    size = len(next(iter(columns.values())))
    blank = dict.fromkeys(("title", "text", "doi", "authors", "journal"), "")
    table = pd.DataFrame({"id": list(map(str, range(size))), "year": None} | blank | columns)
    corpus = Corpus(table.astype({"year": "Int64"}), report=report or ImportReport())
    rules = Rules(tuple((synonyms or {}).items()))
    return Field(corpus, np.arange(size), {}, date(2026, 3, 1), rules)


def field_tables(study):
    return {one.name: one.table for one in computed(FEATURE.results, study)}


_SYLLABLES = ("ba", "de", "ki", "lo", "mu", "ne", "ra", "so", "ti", "vu")
_COUNTRIES = ("Belgium", "Kenya", "Peru", "Nepal", "France", "Japan", "Ghana", "Chile", "Spain")


def _word(number):
    return "".join(_SYLLABLES[int(digit)] for digit in f"{number:04d}").capitalize()


def made_up_papers(count, seed=0):
    """Papers of six schools, each with its own people, places, keywords and cited works.

    A few names are common and most are rare, and there are more of them in a larger collection.
    """
    rng = np.random.default_rng(seed)

    def some(school, least, most, among):
        ranks = (among ** rng.random(rng.integers(least, most + 1))).astype(int)
        schools = np.where(rng.random(len(ranks)) < 0.85, school, rng.integers(6, size=len(ranks)))
        return list(dict.fromkeys((6 * ranks + schools).tolist()))

    for number in range(count):
        school = number % 6
        yield {
            "number": number,
            "title": " ".join(map(_word, rng.integers(10_000, size=7))),
            "year": 2021 - int(rng.exponential(5)) % 15,
            "cited": int(rng.exponential(12)),
            "journal": f"Journal of {_word(some(school, 1, 1, 6)[0])}",
            "authors": some(school, 1, 6, count // 3),
            "places": some(school, 1, 3, count // 20),
            "keywords": [f"{_word(one).lower()} flow" for one in some(school, 0, 5, count // 10)],
            "works": some(school, 0, 30, 4 * count),
        }


def _address(place, university):
    return f"{university} {_word(place)}, {_word(place + 7)}, {_COUNTRIES[place % len(_COUNTRIES)]}"


def wos_export(papers):
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for one in papers:
        tags = {
            "PT": ["J"],
            "AU": [f"{_word(author)}, A" for author in one["authors"]],
            "AF": [f"{_word(author)}, Anna" for author in one["authors"]],
            "TI": [one["title"]],
            "SO": [one["journal"].upper()],
            "DT": ["Article"],
            "DE": ["; ".join(one["keywords"])],
            "C1": [f"{_address(place, 'Univ')}." for place in one["places"]],
            "CR": [
                f"{_word(w)} B, {1970 + w % 35}, J OLD, V{w % 80 + 1}, P{w}" for w in one["works"]
            ],
            "TC": [str(one["cited"])],
            "PY": [str(one["year"])],
            "UT": [f"WOS:{one['number']:015d}"],
            "DA": ["2021-06-30"],
        }
        lines += [f"{tag} " + "\n   ".join(values) for tag, values in tags.items() if any(values)]
        lines += ["ER", ""]
    return "\n".join([*lines, "EF"])


def scopus_export(papers):
    rows = [
        {
            "Authors": "; ".join(f"{_word(author)} A." for author in one["authors"]),
            "Author(s) ID": "; ".join(str(57_000_000 + author) for author in one["authors"]),
            "Title": one["title"],
            "Year": one["year"],
            "Source title": one["journal"],
            "Cited by": one["cited"],
            "Affiliations": "; ".join(_address(place, "University of") for place in one["places"]),
            "Author Keywords": "; ".join(one["keywords"]),
            "Index Keywords": "",
            "References": "; ".join(
                f"{_word(w)} B., Notes on {_word(w)} and its kin, Old Journal, {w % 80 + 1}, 2, "
                f"pp. {w}-{w + 9}, ({1970 + w % 35})"
                for w in one["works"]
            ),
            "Correspondence Address": "",
            "Document Type": "Article",
            "EID": f"2-s2.0-{85_000_000_000 + one['number']}",
        }
        for one in papers
    ]
    return pd.DataFrame(rows).to_csv(index=False)
