"""The services that researchers export from: how to tell their tables, and their own names."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Database:
    """signatures: sets of columns, any one of which marks a table as this service's.
    names: column names that mean something only here, tried after the usual ones.
    only: for roles whose usual names mean something else here, all the names to try.
    how_to_export: what to do when abstracts or references are missing.
    """

    signatures: tuple[str, ...]
    how_to_export: str
    names: dict[str, str] = field(default_factory=dict)
    only: dict[str, str] = field(default_factory=dict)


_ELSEWHERE = "For citations, export the same search from Scopus, Web of Science or OpenAlex."
WEB_OF_SCIENCE = "Web of Science"
SCOPUS = "Scopus"
OPENALEX = "OpenAlex"
DIMENSIONS = "Dimensions"
SEMANTIC_SCHOLAR = "Semantic Scholar"
REFERENCE_MANAGER = "Reference manager"

DATABASES = {
    WEB_OF_SCIENCE: Database(
        (
            *("pt au ti", "au ti so", "ti ut", "utuniquewosid", "utuniqueid"),
            *("articletitle sourcetitle publicationyear", "articletitle timescitedwoscore"),
        ),
        "In Web of Science, choose Export, Plain text file, and under Record Content, "
        "“Full Record and Cited References”.",
        {
            "id": "utuniquewosid utuniqueid ut",
            "title": "ti",
            "text": "ab",
            "year": "py ey ea earlyaccessdate",
            "doi": "di",
            "authors": "au af ca be",
            "journal": "so",
            "volume": "vl",
            "page": "bp",
            "article": "ar",
            "pmid": "pm",
            "references": "cr",
            "keywords": "de",
            "document_type": "dt",
            "times_cited": "tc z9",
            "corresponding_address": "rp",
            "author_keywords": "de",
            "index_keywords": "mh",
        },
        {"affiliations": "c1 addresses affiliation"},  # its Affiliations are names without places
    ),
    SCOPUS: Database(
        ("eid title", "eid abstract", "authorsid title", "authors title sourcetitle citedby"),
        "In Scopus, choose Export, CSV, and tick “Abstract & keywords” and, under Other "
        "information, “Include references”.",
        {"id": "eid", "index_keywords": "keywords"},
        {
            "author_keywords": "authorkeywords ключевыесловаавтора "
            "作者关键字 作者關鍵字 著者キーワード"
        },
    ),
    OPENALEX: Database(
        (
            *("id abstractinvertedindex", "id referencedworks publicationyear"),
            *("id displayname publicationyear", "id authorshipsauthordisplayname"),
        ),
        "In OpenAlex, export with the abstract and referenced_works columns, or save the JSON "
        "that its API returns.",
        {
            "title": "displayname",
            "text": "abstractinvertedindex",
            "authors": "authorshipsauthordisplayname authorshipsrawauthorname",
            "journal": "primarylocationsourcedisplayname hostvenuedisplayname",
            "volume": "bibliovolume",
            "page": "bibliofirstpage",
            "pmid": "idspmid",
            "keywords": "keywordsdisplayname keyword",
            "affiliations": "authorshipsrawaffiliationstrings authorshipsinstitutionsdisplayname "
            "institution",
            "countries": "authorshipscountries authorshipsinstitutionscountrycode country",
            "corresponding_countries": "correspondingcountries",
        },
        {
            "author_keywords": "",
            "index_keywords": "keywordsdisplayname keyword meshdescriptorname",
        },
    ),
    SEMANTIC_SCHOLAR: Database(
        ("paperid externalidsdoi", "corpusid externalidsdoi", "id outcitations"),
        "Ask the Semantic Scholar API for the fields title, abstract, year, authors, externalIds "
        "and references.",
        {
            "id": "corpusid",
            "text": "paperabstract",
            "doi": "externalidsdoi",
            "pmid": "externalidspubmed",
            "volume": "journalvolume",
            "page": "journalpages",
            "references": "outcitations",
            "cited_by": "citations incitations",
            "document_type": "publicationtypes",
            "affiliations": "authorsaffiliations",
        },
        {"times_cited": "citationcount"},
    ),
    DIMENSIONS: Database(
        ("publicationid pubyear", "dimensionsurl"),
        "In Dimensions, choose Save / Export, “Export for bibliometric mapping”.",
        {
            "journal": "sourcetitleanthologytitle",
            "affiliations": "authorsrawaffiliation authorsaffiliations",
            "corresponding_address": "correspondingauthors correspondingauthor",
            "countries": "countryofresearchorganization countryofstandardizedresearchorganization "
            "authorsaffiliationscountryofresearchorganization",
        },
    ),
    "Lens": Database(
        ("lensid",),
        "In Lens, choose Export, CSV, and include the Abstract and References fields.",
        {"id": "lensid", "journal": "sourcetitle", "year": "yearpublished"},
    ),
    "PubMed": Database(
        ("pmid citation firstauthor",),
        f"In PubMed, choose Save and the format PubMed, which has abstracts. {_ELSEWHERE}",
        {"id": "pmid", "journal": "journalbook"},
        {"author_keywords": "ownkeywords"},
    ),
    "Zotero": Database(
        ("key itemtype",),
        f"Zotero doesn't keep the references that a paper cites. {_ELSEWHERE}",
        {"id": "key"},
    ),
    REFERENCE_MANAGER: Database(
        ("id issueddateparts", "doi issueddateparts"),
        f"Reference managers don't keep the references that a paper cites. {_ELSEWHERE}",
        {
            "year": "issueddateparts issuedraw",
            "references": "reference",
            "affiliations": "authoraffiliationname",
            "author_keywords": "keyword",
        },
    ),
}


def recognise_database(column_keys: set[str]) -> str | None:
    for name, database in DATABASES.items():
        if any(column_keys.issuperset(signature.split()) for signature in database.signatures):
            return name
    return None


def scopus_id(links: str) -> str:
    """Scopus's RIS and BibTeX give a record's id only inside its address."""
    found = re.search(r"(?:2-s2\.0-|scopus\.com/pages/publications/)(\d+)", links)
    return f"2-s2.0-{found[1]}" if found else ""
