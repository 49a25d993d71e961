"""A screening under way: what was decided, what to read next, and whether one may stop."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.numerics.matrices import Rows
from lantm_core.features.screening.stopping import CONFIDENCE, RECALL, StoppingTest
from lantm_core.ingest.references.keys import fold

# How a decision came about. Any other source is the name of the tool that it was read from.
RANKED, KNOWN, CITED = "ranking", "known", "citation searching"


class Paper(BaseModel, frozen=True):
    """Enough to find a paper again when ids have changed. title: only its letters and digits."""

    id: str = ""
    doi: str = ""
    title: str = ""


class Verdict(BaseModel, frozen=True):
    """included: None for a paper that was skipped.
    among: how many papers the searches had found when it was offered.
    """

    paper: Paper
    included: bool | None
    reason: str = ""
    source: str = RANKED
    among: int = 0


class Step(BaseModel):
    """What one Undo takes back. It stays in the log, so that it is never taken twice."""

    key: str = Field(default_factory=lambda: uuid4().hex)
    decisions: list[Verdict]
    is_imported: bool = False
    is_undone: bool = False


class Log(BaseModel):
    """The decisions, in order. They belong to a collection, and outlive an import.

    cited: the papers that were added by citation searching.
    """

    steps: list[Step] = []
    cited: list[Paper] = []

    @property
    def standing(self) -> list[Step]:
        return [step for step in self.steps if not step.is_undone]

    def add(self, step: Step) -> None:
        if all(step.key != earlier.key for earlier in self.steps):
            self.steps.append(step)

    def undo(self, key: str) -> None:
        for step in self.steps:
            step.is_undone |= step.key == key


def papers_in(records: pd.DataFrame) -> list[Paper]:
    """records: id, doi and title."""
    fields = zip(records["id"], records["doi"], fold(records["title"]), strict=True)
    return [Paper(id=id, doi=doi, title=title) for id, doi, title in fields]


class PaperIndex:
    """The papers of a corpus, by row, and the way back."""

    def __init__(self, corpus: Corpus) -> None:
        self.papers = papers_in(corpus.documents.assign(title=corpus.headings))
        self.by_id = {paper.id: row for row, paper in enumerate(self.papers)}
        self._by_doi = _unique([paper.doi for paper in self.papers])
        self._by_title = _unique([paper.title for paper in self.papers])

    def row(self, paper: Paper) -> int | None:
        """An id alone is not believed: a row number names another paper in another file."""
        row = self.by_id.get(paper.id)
        if row is not None and self.papers[row].title == paper.title:
            return row
        if paper.doi in self._by_doi:
            return self._by_doi[paper.doi]
        row = self._by_title.get(paper.title)
        return None if row is None or (paper.doi and self.papers[row].doi) else row


def _unique(keys: list[str]) -> dict[str, int]:
    cells = pd.Series(keys)
    cells = cells[cells.ne("") & ~cells.duplicated(keep=False)]
    return dict(zip(cells, cells.index.tolist(), strict=True))


_index = cached(PaperIndex)


@dataclass(eq=False)
class Review:
    """description: a sentence or two on what the review looks for.
    removed: the rows that leave the collection unscreened, such as retracted papers.
    """

    corpus: Corpus
    log: Log = field(default_factory=Log)
    description: str = ""
    recall: float = RECALL
    confidence: float = CONFIDENCE
    removed: frozenset[int] = frozenset()

    @property
    def may_stop(self) -> bool:
        """Whether the recall has been shown, at the confidence."""
        return self.test.is_passed and not self.outstanding

    @property
    def papers_to_go(self) -> int:
        """How many more must be decided before `may_stop`, if none of them is included."""
        return self.test.papers_to_go + len(self.outstanding)

    @property
    def index(self) -> PaperIndex:
        return _index(self.corpus)

    @cached_property
    def by_row(self) -> dict[int, Verdict]:
        """The standing decisions and skips, in the order in which the papers were first met."""
        decided: dict[int, Verdict] = {}
        self._enter(decided, (one for step in self.log.standing for one in step.decisions))
        return decided

    @property
    def decided(self) -> dict[int, Verdict]:
        """`by_row` without the skips."""
        return {row: one for row, one in self.by_row.items() if one.included is not None}

    @cached_property
    def cited(self) -> set[int]:
        """The rows that citation searching added."""
        return {row for row in map(self.index.row, self.log.cited) if row is not None}

    def rows(self, included: bool | None) -> list[int]:
        """Those included, excluded or, for None, skipped."""
        return [row for row, decision in self.by_row.items() if decision.included is included]

    @property
    def unread(self) -> Rows:
        """Neither included nor excluded."""
        return np.setdiff1d(np.arange(len(self.corpus)), [*self.decided, *self.removed])

    @property
    def outstanding(self) -> list[int]:
        """Papers that are likelier to belong than the other unread ones. No test can waive them."""
        return sorted(self.cited - self.by_row.keys() - self.removed) + self.rows(None)

    @property
    def searched(self) -> int:
        """How many papers the searches found."""
        return len(self.corpus) - len(self.cited)

    @property
    def sample(self) -> list[int]:
        """The rows that were read as the ranking offered them, since the last search was added."""
        searched, decided = self.searched, self.decided.items()
        return [row for row, one in decided if one.source == RANKED and one.among >= searched]

    @property
    def test(self) -> StoppingTest:
        read = [bool(self.by_row[row].included) for row in self.sample]
        unread = len(self.corpus) - len(self.by_row.keys() | self.cited | self.removed)
        elsewhere = len(self.rows(True)) - sum(read)
        return StoppingTest(np.array(read, bool), unread, elsewhere, self.recall, self.confidence)

    def queue(self) -> Rows:
        """The undecided rows: those from citation searching, the likeliest, then the skipped."""
        from lantm_core.features.screening.ranker import ranker_of  # scikit-learn is slow to load

        included, excluded = (np.array(self.rows(side), int) for side in (True, False))
        scores = ranker_of(self.corpus).scores(included, excluded, self.description)
        scores[list(self.cited)] = np.inf
        order = np.argsort(-scores, kind="stable")
        fresh = order[~np.isin(order, [*self.by_row, *self.removed])]
        skipped = np.array(self.rows(None), int)
        is_last_hurdle = len(skipped) and self.test.is_passed
        return np.concatenate([skipped, fresh] if is_last_hurdle else [fresh, skipped])

    def decision(
        self, row: int, included: bool | None, reason: str = "", known: bool = False
    ) -> Verdict:
        return Verdict(
            paper=self.index.papers[row],
            included=included,
            reason=" ".join(reason.split()) if included is False else "",
            source=CITED if row in self.cited else KNOWN if known else RANKED,
            among=self.searched,
        )

    def add(self, decisions: list[Verdict], is_imported: bool = False) -> None:
        self._enter(self.by_row, decisions)
        self.log.steps.append(Step(decisions=decisions, is_imported=is_imported))

    def undo(self) -> None:
        if standing := self.log.standing:
            standing[-1].is_undone = True
            self.__dict__.pop("by_row", None)

    def _enter(self, decided: dict[int, Verdict], decisions: Iterable[Verdict]) -> None:
        """A change of mind keeps the paper's place in the reading. No skip undoes a decision."""
        index = self.index
        for decision in decisions:
            if (row := index.row(decision.paper)) is None or row in self.removed:
                continue
            if (earlier := decided.get(row)) is None:
                decided[row] = decision
            elif decision.included is not None:
                change = {"included": decision.included, "reason": decision.reason}
                decided[row] = earlier.model_copy(update=change)
            elif earlier.included is None:  # skipped again: to the back of the skipped
                decided[row] = decided.pop(row)
