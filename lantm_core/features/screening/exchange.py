"""Decisions in other tools' files: ASReview's, Rayyan's and Covidence's in, CSV and RIS out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from lantm_core.core.errors import LantmError
from lantm_core.core.prose import some
from lantm_core.features.screening.review import CITED, KNOWN, Review, Verdict, papers_in
from lantm_core.ingest.documents import unmerged_records
from lantm_core.ingest.formats.inputs import Input
from lantm_core.results.ris import paper_records, ris

OWN_TABLE = "a table"
FIELDS = ["id", "title", "text", "doi", "authors", "journal", "year"]
# In the order of preference: ASReview 2 adds its column beside those that the file came with.
_COLUMNS = (
    *("asreviewlabel", "finalincluded", "included", "labelincluded", "includedlabel"),
    *("includedfinal", "includedflag", "include", "decision"),
)
_MEANINGS: dict[str, bool | None] = {
    **dict.fromkeys(["1", "in", "include", "included", "relevant", "true", "y", "yes"], True),
    **dict.fromkeys(["0", "out", "exclude", "excluded", "irrelevant", "false", "n", "no"], False),
    **dict.fromkeys(["", "-1", "maybe", "not_seen", "na", "n/a", "nan", "undecided", "unsure"]),
}
_ASREVIEW_NOTE = re.compile(r"ASReview_(relevant|irrelevant|not_seen)")
_RAYYAN_VOTES = re.compile(r"RAYYAN-INCLUSION:\s*\{([^}]*)\}")
_RAYYAN_VOTE = re.compile(r"=(?:>|&gt;)\W*(\w+)")
_REASON = re.compile(r"RAYYAN-EXCLUSION-REASONS:([^|\n]*)|Exclusion reason:([^;\n]*)")
# Covidence exports each of its lists to a file of its own, and only the name says which.
_COVIDENCE_FILE = re.compile(r"review_\d+_(screen|irrelevant|select|included|excluded)_")
_COVIDENCE_LISTS = {"select": True, "included": True, "irrelevant": False, "excluded": False}


@dataclass(frozen=True)
class Imported:
    """How many of the files' decisions were taken, and why the others were not."""

    included: int
    excluded: int
    not_found: int
    decided_already: int

    def __str__(self) -> str:
        parts = [f"Took {self.included:,} included and {self.excluded:,} excluded papers."]
        if self.not_found:
            parts.append(f"This collection lacks {some(self.not_found, 'decided paper')}.")
        if self.decided_already:
            parts.append(f"Your own decisions stand for {some(self.decided_already, 'other')}.")
        return " ".join(parts)


def read_decisions(files: Sequence[Input], all_are: bool | None = None) -> list[Verdict]:
    """all_are: the decision on every paper of a file that doesn't say."""
    decisions: list[Verdict] = []
    for file in files:
        for name, records in unmerged_records([file]).groupby("file", sort=False):
            found = decisions_in(records, str(name), all_are)
            if found is None:
                raise LantmError(
                    f"{name} holds no decisions. They are read from a column such as “included”, "
                    "from ASReview's and Rayyan's notes, and from the name that Covidence gave "
                    "the file. If it lists only included or only excluded papers, say which."
                )
            decisions += found
    return decisions


def is_screening_export(file: Path) -> bool:
    """Whether its decisions are in its name or its notes, which an import doesn't keep."""
    has_notes = re.search(rb"ASReview_(?:ir)?relevant|RAYYAN-INCLUSION", file.read_bytes())
    return bool(has_notes or _COVIDENCE_FILE.search(file.name))


def decisions_in(
    records: pd.DataFrame, name: str = "the collection", all_are: bool | None = None
) -> list[Verdict] | None:
    """None if the records have no place for decisions. Those in reading order come in it."""
    cells = records.rename(columns=lambda column: re.sub(r"[\W_]", "", column.casefold()))
    cells = cells.loc[:, ~cells.columns.duplicated()].drop(columns="year")
    notes = cells.get("notes", pd.Series("", cells.index))
    if (found := _included(cells, notes, name, all_are)) is None:
        return None
    source, included = found
    noted = ("".join(match.groups("")) if (match := _REASON.search(n)) else "" for n in notes)
    reasons = list(cells.get("exclusionreason", noted))
    # Our own table keeps how each decision came about, so that its stopping test goes on.
    is_own = {"readingorder", "decidedby"} <= set(cells)
    sources = [one or source for one in cells["decidedby"]] if is_own else [source] * len(cells)
    places = pd.to_numeric(cells["readingorder"], errors="coerce") if is_own else cells.index
    # A paper without a title is known by its opening words, as in `Corpus.headings`.
    opening = cells.get("abstract", cells.get("text", cells["title"])).str[:80]
    titles = records["title"].where(records["title"].ne(""), opening)
    papers, among = papers_in(records.assign(title=titles)), len(cells) - sources.count(CITED)
    return [
        Verdict(
            paper=papers[row],
            included=included[row],
            reason="" if included[row] else " ".join(reasons[row].split()),
            source=sources[row],
            among=among,
        )
        for row in np.argsort(np.asarray(places), kind="stable")
        if included[row] is not None and (papers[row].title or papers[row].doi)
    ]


def _included(
    cells: pd.DataFrame, notes: pd.Series, name: str, all_are: bool | None
) -> tuple[str, list[bool | None]] | None:
    """The tool that decided, and each record's decision."""
    column = next((one for one in _COLUMNS if one in cells), None)
    is_asreview = any(one.startswith("asreview") for one in cells)
    table_source = "ASReview" if is_asreview else OWN_TABLE
    if not is_asreview and notes.str.contains("RAYYAN-INCLUSION").any():
        return "Rayyan", [_agreed(note) for note in notes]
    if column:
        return table_source, list(_meanings(cells[column], name))
    if notes.str.contains("ASReview_").any():
        said = notes.str.extract(_ASREVIEW_NOTE, expand=False).fillna("")
        return "ASReview", list(_meanings(said, name))
    if listed := _COVIDENCE_FILE.search(name):
        return "Covidence", [_COVIDENCE_LISTS.get(listed[1])] * len(cells)
    if all_are is not None:
        return "Covidence" if "covidence" in cells else KNOWN, [all_are] * len(cells)
    return (table_source, list(_meanings(cells["label"], name))) if "label" in cells else None


def _meanings(cells: pd.Series, name: str) -> Iterator[bool | None]:
    for number, cell in enumerate(cells, 1):
        key = normalize("NFKC", cell).strip().casefold().replace("−", "-")
        if (key := re.sub(r"(?<=\d)([.,]0+)?(e\+0+)?$", "", key)) not in _MEANINGS:
            raise LantmError(
                f"{name} has the decision {cell[:60]!r} in record {number:,}. Write 1 for an "
                "included paper and 0 for an excluded one, and leave the others empty."
            )
        yield _MEANINGS[key]


def _agreed(note: str) -> bool | None:
    """Rayyan lists each reviewer's vote. A conflict or a Maybe leaves the paper undecided."""
    votes = _RAYYAN_VOTE.findall(" ".join(_RAYYAN_VOTES.findall(note)))
    meanings = {_MEANINGS.get(vote.casefold()) for vote in votes}
    return meanings.pop() if len(meanings) == 1 else None


def take_decisions(review: Review, decisions: list[Verdict]) -> Imported:
    """Add them as one step. Where two records of one paper disagree, it is included."""
    taken: dict[int, Verdict] = {}
    lacking, decided = 0, review.decided
    for decision in decisions:
        if (row := review.index.row(decision.paper)) is None:
            lacking += 1
        elif row not in taken or decision.included:
            taken[row] = decision.model_copy(update={"paper": review.index.papers[row]})
    new = [decision for row, decision in taken.items() if row not in decided]
    if new:
        review.add(new, is_imported=True)
    included = sum(bool(decision.included) for decision in new)
    return Imported(included, len(new) - included, lacking, len(taken) - len(new))


def decisions_table(review: Review) -> pd.DataFrame:
    """Every paper, the decided ones first. `included` is 1, 0, or empty for an unread one."""
    decided = review.decided
    columns: dict[str, Any] = {
        "included": pd.array([int(bool(one.included)) for one in decided.values()], "Int64"),
        "exclusion_reason": [one.reason for one in decided.values()],
        "decided_by": [one.source for one in decided.values()],
        "reading_order": pd.array(range(1, len(decided) + 1), "Int64"),
    }
    table = review.corpus.documents[FIELDS].rename(columns={"text": "abstract"})
    table = table.join(pd.DataFrame(columns, index=list(decided)))
    table = table.fillna({"exclusion_reason": "", "decided_by": ""})
    return table.loc[[*decided, *review.unread]].reset_index(drop=True)


def decisions_ris(review: Review, only_included: bool = False, abstracts: bool = True) -> bytes:
    """Each decision is a note in ASReview's words, which Zotero keeps and ASReview reads."""
    words = {True: "ASReview_relevant", False: "ASReview_irrelevant", None: "ASReview_not_seen"}
    rows = review.rows(True)
    if not only_included:
        rows = [*rows, *review.rows(False), *review.unread]
    notes = []
    for decision in map(review.by_row.get, rows):
        notes.append([words[decision.included if decision else None]])
        if decision and decision.reason:
            notes[-1].append(f"Exclusion reason: {decision.reason}")
    documents = review.corpus.documents.iloc[rows]
    documents = documents if abstracts else documents.assign(text="")
    records = zip(paper_records(documents), notes, strict=True)
    return ris(record | {"notes": own} for record, own in records)
