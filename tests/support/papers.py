"""Three made-up papers, as each database would export them. B cites A; C cites A and B."""

import csv
import io
import json
from typing import NamedTuple


class Paper(NamedTuple):
    surname: str
    title: str
    year: int
    page: int
    cites: tuple[int, ...] = ()

    @property
    def doi(self):
        return f"10.1000/{self.surname.lower()}"

    @property
    def abstract(self):
        return f"We study {self.title.lower()}, in a café."


PAPERS = [
    Paper("Alpha", "Topic models for networks of linked documents", 2018, 15),
    Paper("Beta", "Drawing large graphs: forces, layers and bundles", 2019, 25, (0,)),
    Paper("Gamma", "Volume rendering of turbulent flow on a laptop", 2020, 35, (0, 1)),
]
OUTSIDE = Paper("Delta", "An older work that is not in the collection", 2001, 45)
CITATIONS = {(1, 0), (2, 0), (2, 1)}

STYLES = {
    "wos": "{p.surname} A, {p.year}, J X, V1, P{p.page}",
    "wos with comma": "{p.surname}, A, {p.year}, J X, V1, P{p.page}",
    "wos with doi": "{p.surname} A., {p.year}, J X, DOI DOI {p.doi}",
    "wos with dois": "{p.surname} A, {p.year}, J X, DOI [10.9999/{p.page}, {p.doi}]",
    "scopus old": "{p.surname}, A., Author, B.C., {p.title} ({p.year}) J X, 1 (2), pp. {p.page}-99",
    "scopus untitled": "{p.surname}, A., Author, B., ({p.year}) J X, 1, p. {p.page}",
    "scopus 2023": "{p.surname} A., Author B., {p.title}, J X, 1, 2, pp. {p.page}-99, ({p.year})",
    "scopus 2025": "{p.surname} A.; Author BC; Et al., {p.title}, J X, 1, ({p.year})",
    "scopus names": "{p.surname}, Anna; Author, Bo C., {p.title}, J X, 1, 2, ({p.year})",
    "apa": "{p.surname}, A., & Author, B. ({p.year}). {p.title}. J X, 1(2), {p.page}-99.",
}


def references(paper, style):
    return [STYLES[style].format(p=one) for one in [*cited(paper), OUTSIDE]]


def cited(paper):
    return [PAPERS[place] for place in paper.cites]


def table(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def scopus_csv(style="scopus 2023", papers=PAPERS):
    rows = [
        {
            "Authors": f"{p.surname} A.; Author B.",
            "Title": p.title,
            "Year": p.year,
            "Source title": "Journal X",
            "Volume": 1,
            "Page start": p.page,
            "DOI": p.doi,
            "Abstract": p.abstract,
            "References": "; ".join(references(p, style)),
            "EID": f"2-s2.0-{p.page}",
        }
        for p in papers
    ]
    return table(rows)


def _wos_fields(p):
    return {
        **{"PT": "J", "AU": [f"{p.surname}, A", "Author, B"], "TI": p.title, "SO": "JOURNAL X"},
        **{"ID": "KEYWORD", "AB": p.abstract, "CR": references(p, "wos"), "PY": p.year, "VL": 1},
        **{"BP": p.page, "DI": p.doi.upper(), "UT": f"WOS:0000{p.page}"},
    }


def _joined(value, separator):
    return separator.join(value) if isinstance(value, list) else str(value)


def wos_plain(papers=PAPERS):
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for paper in papers:
        lines += [f"{tag} " + _joined(value, "\n   ") for tag, value in _wos_fields(paper).items()]
        lines += ["ER", ""]
    return "\n".join([*lines, "EF"])


def wos_tab(papers=PAPERS):
    rows = ["\t".join(_joined(v, "; ") for v in _wos_fields(p).values()) + "\t" for p in papers]
    return "\r\n".join(["\t".join(_wos_fields(OUTSIDE)), *rows])


def bibtex(extra=lambda paper: "", preamble=""):
    return preamble + "".join(
        f"@ARTICLE{{same,\nauthor={{{p.surname}, A. and Author, B.}},\ntitle={{{{{p.title}}}}},\n"
        f"year={p.year},\nvolume={{1}},\npages={{{p.page}--99}},\ndoi={{{p.doi}}},\n"
        + "abstract={%s},\n" % p.abstract.replace("é", r"{\'e}")  # noqa: UP031
        + f"note={{a}},\nnote={{b}},\n{extra(p)}}}\n\n"
        for p in PAPERS
    )


def ris(extra=lambda paper: ""):
    return "".join(
        f"TY  - JOUR\nAU  - {p.surname}, A.\nT1  - {p.title}\nAB  - {p.abstract}\n"
        f"PY  - {p.year}///\nDO  - {p.doi}\n{extra(p)}ER  - \n\n"
        for p in PAPERS
    )


def _scopus_note(paper):
    return "DB  - Scopus\nN1  - References: " + ";\n".join(references(paper, "scopus old")) + "\n"


def _wos_bibtex_fields(paper):
    lines = ".\n   ".join(references(paper, "wos"))
    return f"Cited-References={{{lines}.}},\nUnique-ID={{WOS:{paper.page}}},\n"


def openalex_works():
    return [
        {
            "id": f"https://openalex.org/W1000{p.page}",
            "doi": f"https://doi.org/{p.doi}",
            "display_name": p.title,
            "publication_year": p.year,
            "authorships": [{"author": {"display_name": f"Anna {p.surname}"}}],
            "abstract_inverted_index": {
                word: [place for place, one in enumerate(p.abstract.split()) if one == word]
                for word in sorted(p.abstract.split())
            },
            "referenced_works": [f"https://openalex.org/W1000{one.page}" for one in cited(p)],
        }
        for p in PAPERS
    ]


def semantic_scholar():
    papers = [
        {
            "paperId": f"{p.page:040x}",
            "externalIds": {"DOI": p.doi},
            "title": p.title,
            "abstract": p.abstract,
            "year": p.year,
            "authors": [{"name": f"Anna {p.surname}"}],
            "references": [{"paperId": f"{PAPERS[0].page:040x}", "title": "…"}] * bool(p.cites),
            "citations": [{"paperId": f"{PAPERS[2].page:040x}"}] * (p is PAPERS[1]),
        }
        for p in PAPERS
    ]
    return json.dumps({"total": 3, "data": papers})


def _rows(names, values):
    return table([dict(zip(names.split(","), values(p), strict=True)) for p in PAPERS])


def _dimensions_references(paper):
    pattern = (
        "[{0.surname}, A.; Author, B.]|[;]|J X|{0.year}|1|2|{0.page}-99||pub.10000000{0.page}|7"
    )
    return ";".join(map(pattern.format, cited(paper)))


LINKED = {
    "Web of Science plain text": [wos_plain()],
    "Web of Science TSV": [wos_tab(), wos_tab().encode("utf-16")],
    "Web of Science BibTeX": [bibtex(_wos_bibtex_fields)],
    "Scopus CSV": [scopus_csv(style) for style in STYLES],
    "Scopus RIS": [ris(_scopus_note)],
    "Scopus BibTeX": [
        bibtex(lambda p: f"references={{{'; '.join(references(p, 'scopus old'))}}}", "Scopus\n")
    ],
    "OpenAlex JSON": [json.dumps({"meta": {"count": 3}, "results": openalex_works()}, indent=1)],
    "OpenAlex JSON Lines": ["\n".join(map(json.dumps, openalex_works()))],
    "OpenAlex CSV": [table(openalex_works())],
    "Semantic Scholar JSON": [semantic_scholar()],
    "Lens CSV": [
        _rows(
            "Lens ID,Title,Publication Year,Abstract,DOI,References",
            lambda p: (
                *(f"000-000-000-000-0{p.page}", p.title, p.year, p.abstract, p.doi),
                "; ".join(f"000-000-000-000-0{one.page}" for one in cited(p)),
            ),
        )
    ],
    "Dimensions CSV": [
        '"About the data: Exported on May 11, 2024. Criteria: title and abstract."\n'
        + _rows(
            "Publication ID,DOI,Title,Abstract,PubYear,Cited references",
            lambda p: (
                *(f"pub.10000000{p.page}", p.doi, p.title, p.abstract, p.year),
                _dimensions_references(p),
            ),
        )
    ],
}
UNLINKED = {
    "RIS": ris(),
    "BibTeX": bibtex(),
    "Scopus BibTeX": bibtex(preamble="Scopus\nEXPORT DATE: 08 July 2023\n\n"),
    "Web of Science RIS": ris(
        lambda p: f"AN  - WOS:0000{p.page}\nN1  - Times Cited: 1\nTotal: 2\n"
    ),
    "PubMed MEDLINE": "".join(
        f"\nPMID- {p.page}\nDP  - {p.year} Jan\nTI  - {p.title}\nLID - S1 [pii]\n"
        f"LID - {p.doi} [doi]\nAB  - We\n      {p.abstract[3:]}\nFAU - {p.surname}, Anna\n"
        for p in PAPERS
    ),
    "Zotero CSV": _rows(
        "Key,Item Type,Publication Year,Title,DOI,Abstract Note,References",
        lambda p: (f"K{p.page}", "journalArticle", p.year, p.title, p.doi, p.abstract, ""),
    ),
}


def pairs(corpus):
    return set(map(tuple, corpus.pairs.tolist()))


def named_pairs(corpus):
    ids = corpus.documents["id"].to_numpy()
    return set(map(tuple, ids[corpus.pairs]))
