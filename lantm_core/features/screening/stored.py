"""A screening on the disk, where each decision is saved at once, and in a study's history."""

from collections.abc import Iterator
from contextlib import contextmanager

from lantm_core.core.corpus import Corpus
from lantm_core.core.history import Decision, History
from lantm_core.features.outcome.marks import Marks, wanted_class
from lantm_core.features.screening.review import (
    CITED,
    RANKED,
    Log,
    Paper,
    PaperIndex,
    Review,
    Step,
    Verdict,
    papers_in,
)
from lantm_core.features.steering.changes import Screened
from lantm_core.features.steering.plan import exclusions
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.project.store import Store

# The names of the page's controls, in the collection's memory.
DESCRIPTION, WANTED_RECALL, WANTED_CONFIDENCE = "screen-about", "screen-recall", "screen-confidence"
_SET_ASIDE = "screen-set-aside"


class Stopped(Decision):
    """How the papers of a `Screened` were read, and what the stopping test then said.

    order: their ids, as they were read. sources: of those that the ranking did not offer.
    sample: how many of the last that it offered were tested, among the `searched`.
    cited: the papers that citation searching added.
    outstanding: the skipped and added papers that were left undecided.
    """

    kind = "screening stopped"

    order: tuple[str, ...]
    sources: dict[str, str]
    sample: int
    searched: int
    cited: tuple[str, ...]
    outstanding: int
    recall: float
    confidence: float
    p_value: float
    is_passed: bool
    description: str
    uses_citations: bool

    @property
    def subject(self) -> str:
        return "all"

    def sentence(self) -> str:
        shown = "shown" if self.is_passed else "not shown"
        return f"Stopped screening: {percent(self.recall)} recall was {shown}"


def recorded(history: History) -> tuple[Screened | None, Stopped | None]:
    """The latest screening. One that was given as lists of ids has no `Stopped` of its own."""
    screened, stopped = history.latest(Screened), history.latest(Stopped)
    is_own = screened and stopped and {*screened.included, *screened.excluded} == set(stopped.order)
    return screened, stopped if is_own else None


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def decisions_of(review: Review) -> tuple[Screened, Stopped]:
    ids, corpus = review.corpus.documents["id"].tolist(), review.corpus
    decided = {ids[row]: one for row, one in review.decided.items()}
    screened = Screened(
        included=tuple(id for id, one in decided.items() if one.included),
        excluded={id: one.reason for id, one in decided.items() if not one.included},
        unread=tuple(ids[row] for row in review.unread),
    )
    return screened, Stopped(
        order=tuple(decided),
        sources={id: one.source for id, one in decided.items() if one.source != RANKED},
        sample=len(review.sample),
        searched=review.searched,
        cited=tuple(ids[row] for row in sorted(review.cited)),
        outstanding=len(review.outstanding),
        recall=review.recall,
        confidence=review.confidence,
        p_value=review.test.p_value,
        is_passed=review.may_stop,
        description=review.description,
        uses_citations=bool(len(corpus.citations) or len(corpus.outside_citations)),
    )


def restored_log(index: PaperIndex, screened: Screened, stopped: Stopped | None) -> Log:
    """The inverse of `decisions_of`. Without `stopped`, the order of reading is unknown."""
    order = stopped.order if stopped else (*screened.included, *screened.excluded)
    sources = stopped.sources if stopped else dict.fromkeys(order, "an earlier screening")
    ranked = [id for id in order if id not in sources]
    sample = set(ranked[len(ranked) - stopped.sample :] if stopped else ())
    cited = stopped.cited if stopped else ()
    papers = {paper.id: paper for paper in index.papers}
    log = Log(cited=[papers[id] for id in cited if id in papers])
    for id in filter(papers.__contains__, order):
        verdict = Verdict(
            paper=papers[id],
            included=id not in screened.excluded,
            reason=screened.excluded.get(id, ""),
            source=CITED if id in cited else sources.get(id, RANKED),
            among=stopped.searched if stopped and id in sample else 0,
        )
        log.steps.append(Step(key=f"restored {id}", decisions=[verdict]))
    return log


def screening_store(draft: Draft) -> Store:
    return draft.collection.sub("screening")


def open_review(draft: Draft) -> Review:
    """A draft that was made from a project goes on from that project's screening."""
    history = draft.history
    review, (screened, stopped) = Review(draft.corpus), recorded(history)
    index, typed = review.index, draft.memory.values
    rows = [index.by_id[id] for id in _excluded_unscreened(draft.corpus, history)]
    aside = (index.row(Paper.model_validate(paper)) for paper in typed.get(_SET_ASIDE, ()))
    review.removed = frozenset([*rows, *(row for row in aside if row is not None)])
    if stopped:
        review.description = stopped.description
        review.recall, review.confidence = stopped.recall, stopped.confidence
    review.description = typed.get(DESCRIPTION, review.description)
    review.recall = typed.get(WANTED_RECALL, round(100 * review.recall, 6)) / 100
    review.confidence = typed.get(WANTED_CONFIDENCE, round(100 * review.confidence, 6)) / 100
    if screening_store(draft).has("log"):
        review.log = screening_store(draft).read_json("log", Log)
    elif screened:
        review.log = restored_log(review.index, screened, stopped)
    elif marks := history.latest(Marks):
        review.log = _marked_log(review, marks)
    return review


def set_aside(draft: Draft, project: Project) -> None:
    """Training will carry on the project's exclusions, so those papers are not offered.

    This is fixed when screening begins: a paper that is excluded later was still read.
    """
    if draft.is_screened:
        return
    corpus, earlier = project.full_corpus, draft.history.latest(Screened) or Screened()
    ids = set(_excluded_unscreened(corpus, project.history))
    ids -= {*earlier.included, *earlier.excluded, *earlier.unread}
    excluded = corpus.documents.assign(title=corpus.headings)[corpus.documents["id"].isin(ids)]
    papers = tuple(paper.model_dump() for paper in papers_in(excluded))
    if papers != draft.memory.values.get(_SET_ASIDE, ()):
        draft.memory.update({_SET_ASIDE: papers})


def _excluded_unscreened(corpus: Corpus, history: History) -> list[str]:
    leaving = exclusions(corpus, history.without(history.of(Screened)))
    return [id for one in leaving for id in one.ids]


def _marked_log(review: Review, marks: Marks) -> Log:
    """The label column's decisions and the marks. Nothing says in which order they were read."""
    documents = review.corpus.documents
    labels = dict(zip(documents["id"], documents.get("label", ()), strict=False)) | marks.labels
    labels = {id: _class_key(label) for id, label in labels.items()}
    wanted = _class_key(marks.wanted) or wanted_class(labels.values())
    papers = {paper.id: paper for paper in review.index.papers}
    verdicts = [
        Verdict(paper=papers[id], included=label == wanted, source="earlier marks")
        for id, label in labels.items()
        if label and id in papers
    ]
    return Log(steps=[Step(key="marks", decisions=verdicts, is_imported=True)])


def _class_key(label: str) -> str:
    """As in training, "Include " is "include", and 1.0 is 1."""
    return label.strip().casefold().removesuffix(".0")


@contextmanager
def changing_review(draft: Draft) -> Iterator[Review]:
    """Its log is saved afterwards. Another tab waits until then."""
    with screening_store(draft).lock():
        review = open_review(draft)
        yield review
        screening_store(draft).write_json("log", review.log)


def enter_in_history(draft: Draft) -> Screened:
    """From now on, training takes only the included papers."""
    with changing_review(draft) as review:
        screened, stopped = decisions_of(review)
    if (screened, stopped) != recorded(draft.history):
        draft.decide(screened, stopped)
    return screened
