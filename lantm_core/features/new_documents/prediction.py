"""What a trained run says of new documents. Nothing is retrained, and the run is not changed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from lantm_core import models
from lantm_core.core.corpus import Corpus
from lantm_core.core.dataset import NewDocuments
from lantm_core.core.errors import LantmError
from lantm_core.core.fit import Inference
from lantm_core.core.numerics.matrices import Rows, tfidf
from lantm_core.core.numerics.neighbours import nearest_neighbours
from lantm_core.core.progress import Progress, Step, silent
from lantm_core.core.settings import ImportSettings
from lantm_core.core.topics import regroup
from lantm_core.features.outcome.results import prediction_columns
from lantm_core.features.topics.tables import topic_columns
from lantm_core.ingest.formats.inputs import Input
from lantm_core.ingest.importing import import_new_documents
from lantm_core.ingest.merging import DISTINCT_TITLE
from lantm_core.ingest.references.keys import fold_text
from lantm_core.models.vectors import SentenceVectorsError, VectorsError
from lantm_core.project.project import Project
from lantm_core.results.ris import paper_records, ris
from lantm_core.text import count_new
from lantm_core.training.links.suggestions import suggest_for_new
from lantm_core.training.outcomes.fitting import with_new_ranked
from lantm_core.training.run import Run
from lantm_core.training.sentence_vectors import new_sentence_vectors
from lantm_core.training.topics.edits import replay

_INHERITED = ("text_column", "title_column", "id_column", "year_column", "references_column")
_NEAREST, _SAMPLE = 5, 200
_CLOSE_IN_MEANING = 0.5  # a cosine of sentence vectors
_DISTINCT_TEXT = 100  # letters and digits
_PIECES = 5


@dataclass(frozen=True, eq=False)
class Predicted:
    """documents: id, title, heading, known_words (stop words aside), links (to any document),
        same_as (the row of the run's corpus that is this very paper, or −1) and evident (whether
        there is enough to give it topics and suggestions).
    inference: over the fitted topics, before any edit.
    suggestions: source (a row here), target (a row of the run's corpus), rank and score.
    """

    documents: pd.DataFrame
    inference: Inference
    suggestions: pd.DataFrame
    warnings: list[str]


def predict(
    run: Run,
    files: Sequence[Input],
    links: Sequence[Input] = (),
    *,
    vectors: str | None = None,
    meaning: str | None = None,
    progress: Progress = silent,
    **import_options: Any,
) -> Predicted:
    """vectors, meaning: where the user says the run's own word vectors and sentence encoder are.

    The run's word is not taken.
    """
    corpus, new_links = _import(run.corpus, files, links, import_options, progress)
    progress(Step("Counting words"))
    new = NewDocuments(*count_new(corpus.texts, run.vocabulary), new_links)
    new, without_vectors = _with_sentence_vectors(run, new, corpus, meaning, progress)
    progress(Step("Finding their topics"))
    inference, warnings = _infer(run, new, vectors)
    background = run.dataset.background
    topical = np.ones(len(run.dataset.words)) if background is None else ~background
    documents = corpus.documents[["id", "title"]].assign(
        heading=corpus.headings,
        known_words=(new.counts[:, : len(topical)] @ topical).astype(int),
        links=new_links.getnnz(axis=1),
    )
    progress(Step("Finding papers to cite"))
    suggestions = suggest_for_new(run, new, inference.theta, corpus.years)
    documents["same_as"] = same_as = recognise(corpus, run.corpus, suggestions)
    is_alike = (documents["known_words"] > 0) & _resembles_collection(run, new)
    documents["evident"] = evident = is_alike | (documents["links"] > 0) | (same_as >= 0)
    suggestions = _with_known_lists(suggestions, same_as, run)
    return Predicted(
        documents,
        with_new_ranked(run, new, inference),
        suggestions[evident.to_numpy()[suggestions["source"]]].reset_index(drop=True),
        corpus.report.warnings + without_vectors + warnings + _lacking_evidence(documents),
    )


def _resembles_collection(run: Run, new: NewDocuments) -> NDArray[np.bool_]:
    """(N,). A text on any subject shares a few words with any collection, and would get topics.

    Its likeness is its mean TF-IDF cosine with the five nearest documents, where words that the
    model lacks count against it. That must reach a part of what is usual among the documents
    themselves: 0.3 if all of its weight is on known words, and towards 0.7 as less of it is.
    """
    dataset, known = run.dataset, len(run.dataset.words)
    has_vectors = run.settings.model.vector_source is not None  # then no word is wholly unknown
    unseen = np.full(len(new.unseen_words), 0 if has_vectors else 1 + np.log(1 + len(dataset)))
    weights = tfidf(new.counts, np.append(dataset.idf, unseen).astype(np.float32))[:, :known]
    coverage = np.ravel(weights.multiply(weights).sum(axis=1))
    own = dataset.tfidf[:: len(dataset) // _SAMPLE + 1]
    cosines = nearest_neighbours(dataset.tfidf, _NEAREST + 1, sp.vstack([weights, own], "csr"))[1]
    likeness = cosines[: len(coverage), :-1].mean(axis=1) * np.sqrt(coverage)
    usual = np.median(cosines[len(coverage) :, 1:].mean(axis=1))  # the nearest is itself
    resembles: NDArray[np.bool_] = likeness >= usual * (0.7 - 0.4 * coverage)
    if new.sentence_vectors is not None and dataset.sentence_vectors is not None:
        closest = nearest_neighbours(dataset.sentence_vectors, 1, new.sentence_vectors)[1][:, 0]
        resembles |= closest >= _CLOSE_IN_MEANING
    return resembles


def _with_known_lists(suggestions: pd.DataFrame, same_as: Rows, run: Run) -> pd.DataFrame:
    """A paper of the collection keeps its own list, which lacks itself and all that it cites."""
    known = pd.DataFrame({"new": np.arange(len(same_as)), "source": same_as})
    own = known.merge(run.suggestions).drop(columns="source").rename(columns={"new": "source"})
    both = pd.concat([suggestions[same_as[suggestions["source"]] < 0], own[suggestions.columns]])
    return both.sort_values(["source", "rank"], ignore_index=True)


def _import(
    known: Corpus,
    files: Sequence[Input],
    links: Sequence[Input],
    options: dict[str, Any],
    progress: Progress,
) -> tuple[Corpus, sp.csr_matrix]:
    """The columns that were chosen for training serve again, if the new files have them."""

    def read(inherited: dict[str, str]) -> tuple[Corpus, sp.csr_matrix]:
        settings = ImportSettings.checked(**(inherited | options))
        return import_new_documents(known, files, links, settings, progress)

    chosen = known.report.settings.model_dump(exclude_none=True)
    columns = [(name, chosen[name]) for name in _INHERITED if name in chosen]
    for count in range(len(columns), 0, -1):
        with suppress(LantmError):
            return read(dict(columns[:count]))
    return read({})


def _with_sentence_vectors(
    run: Run, new: NewDocuments, corpus: Corpus, source: str | None, progress: Progress
) -> tuple[NewDocuments, list[str]]:
    if run.dataset.sentence_vectors is None or source == "none":
        return new, []
    try:
        vectors = new_sentence_vectors(run, corpus.texts, source, progress)
    except SentenceVectorsError as error:
        return new, [f"The new documents were matched by their words alone. {error.cause}"]
    return replace(new, sentence_vectors=vectors), []


def _infer(run: Run, new: NewDocuments, vectors: str | None) -> tuple[Inference, list[str]]:
    settings = run.settings.model
    if settings.vector_source is None:
        return models.transform(run.fit, run.dataset, settings, new), []
    if vectors is None and settings.has_own_vectors and len(new.unseen_words):
        cause = (
            f"The model was trained with the vectors {settings.vector_source}, which are not "
            "opened unless you ask for them (--vectors)."
        )
    else:
        try:
            asked = settings.changed(vectors=vectors or settings.vector_source)
            return models.transform(run.fit, run.dataset, asked, new), []
        except VectorsError as error:
            cause = error.cause
    warning = f"{len(new.unseen_words):,} words that training never saw were not used. {cause}"
    return models.transform(run.fit, run.dataset, settings.changed(vectors="none"), new), [warning]


def _lacking_evidence(documents: pd.DataFrame) -> list[str]:
    ids = documents["id"][~documents["evident"]]
    if ids.empty:
        return []
    if len(documents) == 1:
        return [
            "This text has too little in common with the collection to be given topics or papers "
            "to cite. If it is on the same subject, give more of it, and check its language."
        ]
    return [
        f"{len(ids):,} of {len(documents):,} documents (ids {', '.join(ids[:5])}) have too little "
        "in common with the collection to be given topics or papers to cite. Check their text and "
        "language."
    ]


def recognise(new: Corpus, known: Corpus, alike: pd.DataFrame) -> Rows:
    """For each new document, the row of `known` that is the same paper, or −1.

    That is one with its DOI, or else one with no other DOI that has its title or its abstract.
    alike: source (a new row) and target (a known one), best first: whose abstracts to compare.
    """
    dois, texts = known.documents["doi"].tolist(), known.documents["text"]
    by_doi = {doi: row for row, doi in enumerate(dois) if doi}
    by_title = {fold_text(title): row for row, title in enumerate(known.documents["title"])}
    nearest = alike.groupby("source")["target"].agg(list)
    found = np.full(len(new), -1)
    for row, (doi, whole) in enumerate(zip(new.documents["doi"], new.texts, strict=True)):
        # A pasted paper has no title of its own, but begins with it.
        title = fold_text(new.documents["title"].iat[row] or whole.strip().partition("\n")[0])
        same = [by_title[title]] if len(title) >= DISTINCT_TITLE and title in by_title else []
        text = fold_text(whole)
        same += [other for other in nearest.get(row, [])[:3] if _holds(text, texts.iat[other])]
        agreeing = (other for other in same if not (doi and dois[other]))
        found[row] = by_doi.get(doi, next(agreeing, -1))
    return found


def _holds(text: str, abstract: str) -> bool:
    """Whether most of `abstract` is in the folded `text`. A copyright notice may be missing."""
    abstract = fold_text(abstract)
    size = len(abstract) // _PIECES
    pieces = (abstract[n * size : (n + 1) * size] for n in range(_PIECES))
    return len(abstract) >= _DISTINCT_TEXT and sum(piece in text for piece in pieces) > _PIECES / 2


def new_documents_table(project: Project, predicted: Predicted) -> pd.DataFrame:
    """What `lantm predict` writes."""
    documents, inference, topics = predicted.documents, predicted.inference, project.topics
    same_as, evident = documents["same_as"].to_numpy(), documents["evident"].to_numpy()
    ids = project.run.corpus.documents["id"].to_numpy()
    groups = replay(project.edits, inference.theta.shape[1]).values()
    main = regroup(inference.theta, tuple(group.members for group in groups)).argmax(axis=1)
    is_hidden = np.array([group.hidden for group in groups])[main]
    warnings = {
        "already in the collection": same_as >= 0,
        "no known word": documents["known_words"] == 0,
        "too little in common": ~evident,
        "its main topic is hidden": is_hidden,
    }
    shares = topic_columns(topics, regroup(inference.theta, topics.members))
    if not (has_topic := evident & ~is_hidden).all():
        shares["main_topic"] = shares["main_topic"].astype("Int64").where(has_topic)
        shares.iloc[~evident, 1:] = np.nan
    return (
        documents[["id"]]
        .join(shares)
        .join(prediction_columns(inference.predictions))
        .assign(title=documents["title"], warning=np.select([*warnings.values()], [*warnings], ""))
        .assign(same_as=np.where(same_as >= 0, ids[same_as], ""))
    )


def papers_to_cite(project: Project, predicted: Predicted) -> pd.DataFrame:
    """source (a new id), target (an id of the project), rank, score, and how to find the target."""
    pairs, corpus = predicted.suggestions, project.run.corpus
    cited = corpus.documents.iloc[pairs["target"]].set_axis(pairs.index)
    return pairs.assign(
        source=predicted.documents["id"].to_numpy()[pairs["source"]],
        target=cited["id"],
        score=pairs["score"].astype(float).round(4),
        title=corpus.headings.to_numpy()[pairs["target"]],
    ).join(cited[["authors", "year", "journal", "doi"]])


def papers_to_cite_ris(project: Project, predicted: Predicted) -> bytes:
    """Each paper once, with the new documents that should cite it as a note."""
    pairs, corpus = predicted.suggestions, project.run.corpus
    citing = pd.Series(predicted.documents["id"].to_numpy()[pairs["source"]])
    citers = citing.groupby(pairs["target"].to_numpy(), sort=False)
    notes = "Suggested for: " + citers.agg("; ".join)
    records = paper_records(corpus.documents.assign(title=corpus.headings).iloc[notes.index])
    return ris(record | {"notes": [note]} for record, note in zip(records, notes, strict=True))
