"""How the records that were found became the documents that were analysed."""

from collections import Counter

import pandas as pd

from lantm_core.analysis.field.counts import Field
from lantm_core.data.corpus import Corpus, FileReport
from lantm_core.data.provenance import SearchRecord
from lantm_core.readers.databases import DATABASES

CITATION_SEARCH = "Citation searching"
_LONGEST_QUERY = 150  # the methods have all of it


def selection(field: Field) -> pd.DataFrame:
    """stage, detail and records: the counts of a PRISMA 2020 flow diagram.

    screened = identified − not_retrieved − duplicates, and included = screened − excluded.
    """
    report, reasons = field.corpus.report, Counter[str]()
    for exclusion in report.exclusions:
        reasons[exclusion.reason] += len(exclusion.ids)
    left = [_left_behind(file) for file in field.files]
    found = zip(field.files, left, strict=True)
    rows = [("identified", _source(file), file.records + more) for file, more in found]
    rows += [("not_retrieved", "", sum(left))] * any(left)
    rows.append(("duplicates", "", report.duplicates_merged))
    rows.append(("screened", "", len(field.corpus) + reasons.total()))
    rows += [("excluded", reason, count) for reason, count in reasons.most_common()]
    rows.append(("included", "", len(field.corpus)))
    return pd.DataFrame(rows, columns=["stage", "detail", "records"])


def excluded_records(corpus: Corpus) -> pd.DataFrame:
    rows = [
        (id, title, one.reason)
        for one in corpus.report.exclusions
        for id, title in zip(one.ids, one.titles, strict=True)
    ]
    return pd.DataFrame(rows, columns=["id", "title", "reason"])


def database_of(file: FileReport) -> str:
    """As the user named it, or else as its format tells; "" for a table of their own."""
    named = file.search and file.search.database
    return named or next((name for name in DATABASES if file.format.startswith(name)), "")


def _left_behind(file: FileReport) -> int:
    """The works that a search matched, but that were not fetched."""
    matched = file.search and file.search.matched
    return max((matched or 0) - file.records, 0)


def _source(file: FileReport) -> str:
    if file.cited_works:
        return f"{CITATION_SEARCH}, {file.cited_works.date}"
    search = file.search or SearchRecord()
    query = " ".join(search.query.split())
    query = query if len(query) <= _LONGEST_QUERY else f"{query[:_LONGEST_QUERY]}…"
    what = f"“{query}”" if query else file.name
    when = f", searched {search.date}" * bool(search.date)
    return f"{database_of(file) or file.format}, {what}{when}"
