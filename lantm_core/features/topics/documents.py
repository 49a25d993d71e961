"""Read documents by their topics: rank them, search them, mark their words and find bridges."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from lantm_core.core.cache import cached
from lantm_core.core.corpus import Corpus
from lantm_core.core.fit import Floats
from lantm_core.core.numerics.matrices import Rows, undirected_graph
from lantm_core.core.subtopics import Subtopics
from lantm_core.core.topics import NO_TOPIC, Topics, regroup
from lantm_core.features.topics.flags import topic_flags
from lantm_core.text import locate_words
from lantm_core.text.finding import (
    OWN_FIELDS,
    has_stop_word,
    in_either_alphabet,
    mentions_name,
    uses_word,
)
from lantm_core.training.run import Run
from lantm_core.training.topics.relevance import largest
from lantm_core.training.topics.similarity import text_correlation

_TERMS = re.compile(r'["“„«]([^"“”»]+)["“”»]|(\S+)')
_DOI_PREFIX = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|\bdoi:? ?)(?=10\.)", re.I)
_PIECES = re.compile(r"""[^\s!"'(),./:;?\[\]_\u2010-\u201f-]+""")  # C++ and C# keep their signs
_NEARLY, _MOST_FOUND = 0.35, 12
_SEARCHED = ("title", "text", "authors", "doi", "id")
_CLEAR_MAJORITY = 0.5
_CLEAR_LIFT = 2
_PRIOR = 2  # documents of no particular topic that every word is taken to be in
_LEAST_SHARE, _FEWEST_LINKS = 0.15, 2  # on each side
_MOSTLY = 0.5  # a link counts for a topic that has this share of the other document
_APART = 0.25  # topics whose texts correlate more are one field
_NO_FIELD = {"small", "mixed", "method words", "generic"}


def topic_documents(run: Run, topics: Topics, number: int) -> Rows:
    """Every document whose main topic is `number`, the most typical first.

    typicality = (θ + θ^text) · likeness to the topic's other documents. Shares alone can't tell,
    since many are nearly 1, and so is that of an odd paper that no other topic wants.
    """
    column = topics.column(number)
    own = topics.rows(number)
    texts, shares = run.dataset.tfidf[own], topics.theta[own, column]
    likeness = np.maximum(texts @ (texts.T @ shares**2) - shares**2, 1e-3)
    worded = run.fit.text_theta[own][:, np.array(topics.members[column]) - 1].sum(axis=1)
    return own[largest((shares + worded) * likeness * word_evidence(run)[own], len(own))]


@cached
def typical_documents(run: Run, topics: Topics) -> list[Rows]:
    """Each topic's three most typical."""
    return [topic_documents(run, topics, number)[:3].copy() for number in topics.numbers]


def most_cited_documents(corpus: Corpus, topics: Topics, number: int, count: int) -> Rows:
    """Among the cited documents whose main topic is `number`."""
    own = np.flatnonzero((topics.main_numbers == number) & (corpus.cited_in_collection > 0))
    return own[largest(corpus.cited_in_collection[own], count)]


@cached
def name_mentions(run: Run, topics: Topics) -> NDArray[np.intp]:
    """(T,): how many of each topic's documents mention a part of its name."""
    texts = run.corpus.documents.filter(OWN_FIELDS)
    found = (
        mentions_name(texts.iloc[topics.rows(number)], name, run.vocabulary).sum()
        for number, name in zip(topics.numbers, topics.names, strict=True)
    )
    return np.fromiter(found, np.intp)


def subtopic_documents(run: Run, subtopics: Subtopics, column: int) -> Rows:
    """All of a subtopic's documents, those most like the others first."""
    own = subtopics.rows(column)
    texts = run.dataset.tfidf[own]
    return own[largest(texts @ texts.sum(axis=0).A1 * word_evidence(run)[own], len(own))]


def search_subtopics(run: Run, subtopics: Subtopics, typed: str) -> tuple[Rows, Rows]:
    """The columns of the subtopics that are about a word, and how many of their documents use it.

    They have it in their name, or use it nearly as often as any subtopic does.
    """
    uses = uses_word(run.corpus.documents, typed, run.vocabulary) & (subtopics.main != NO_TOPIC)
    counts = np.bincount(subtopics.main[uses], minlength=len(subtopics))
    shares = counts / np.maximum(subtopics.sizes, 1)
    is_named = np.array([typed.casefold() in name.casefold() for name in subtopics.names], bool)
    is_about = is_named | (shares > _NEARLY * shares.max(initial=0))
    columns = np.flatnonzero(is_about)[largest(shares[is_about], _MOST_FOUND)]
    return columns, counts[columns]


def distinctive_keywords(
    keywords: pd.Series, run: Run, topics: Topics, number: int, count: int
) -> pd.DataFrame:
    """keyword, documents (of the topic) and all_documents, the most distinctive first.

    keywords: one a row, indexed by document.
    score = documents · (own − due), where `own` is the topic's share of the keyword's documents,
    and `due` its share of all documents with keywords. To leave out the search's own terms, `own`
    must be twice `due`, or for a very large topic halfway from there to 1.
    """
    is_own = topics.main_numbers[keywords.index] == number
    own, every = keywords[is_own].value_counts().sort_index(), keywords.value_counts()
    due = keywords.index[is_own].nunique() / max(keywords.index.nunique(), 1)
    table = pd.DataFrame({"documents": own, "all_documents": every[own.index]})
    share = own / table["all_documents"]
    is_distinctive = (share > min(2 * due, (1 + due) / 2)) & (own >= 2)
    ranked = (own * (share - due))[is_distinctive].nlargest(3 * count).index
    best = [keyword for keyword in ranked if not has_stop_word(keyword, run.vocabulary)][:count]
    return table.loc[best].rename_axis("keyword").reset_index()


def similar_documents(run: Run, row: int, count: int) -> tuple[Rows, Floats]:
    """Rows and similarities: the mean of the cosine of TF-IDF and the overlap Σ_k √(θ_dk θ_ek)."""
    tfidf, theta = run.dataset.tfidf, run.fit.theta
    similarity = (tfidf @ tfidf[row].toarray().ravel() + np.sqrt(theta) @ np.sqrt(theta[row])) / 2
    similarity[row] = -1
    rows = largest(similarity, min(count, len(theta) - 1))
    return rows, similarity[rows]


def search_documents(
    corpus: Corpus, query: str, rows: Rows | None = None, fields: Sequence[str] = _SEARCHED
) -> Rows:
    """The `rows` that hold every word and quoted phrase of `query` in one of `fields`.

    Letter case and punctuation don't matter, and a doi.org address stands for its DOI.
    """
    rows = np.arange(len(corpus)) if rows is None else rows
    for pattern in _search_patterns(query):
        left = corpus.documents[list(fields)].iloc[rows]
        holds = [left[name].str.contains(pattern, case=False) for name in fields]
        rows = rows[np.any(holds, axis=0)]
    return rows


def _search_patterns(query: str) -> Iterator[str]:
    for phrase, word in _TERMS.findall(_DOI_PREFIX.sub("", query)):
        if word.startswith("10."):
            yield re.escape(unquote(word).rstrip(".,;"))
        elif parts := _PIECES.findall(phrase or word):
            yield in_either_alphabet(parts) or r"[\W_]+".join(map(re.escape, parts))


def text_shares(run: Run, topics: Topics, rows: Rows | slice = slice(None)) -> Floats:
    """(n, T): the visible topics' shares from the documents' own words alone."""
    return regroup(run.fit.text_theta[rows], topics.members)


def cited_and_citing(corpus: Corpus, row: int) -> tuple[Rows, Rows]:
    """What `row` cites, and what cites it."""
    sources, targets = corpus.citations.T
    return targets[sources == row], sources[targets == row]


@cached
def word_evidence(run: Run) -> NDArray[np.float64]:
    """(D,) in [0, 1]: less than 1 for a document much shorter than is usual in its corpus."""
    words = np.diff(run.dataset.counts.indptr)
    return np.minimum(words / max(np.median(words) * 0.6, 1), 1)


class Mention(NamedTuple):
    start: int
    end: int
    topic: int


def topic_mentions(run: Run, topics: Topics, row: int, text: str) -> list[Mention]:
    """The words of `text`, a part of document `row`, that clearly belong to one topic.

    p(k | w, d) ∝ θ_dk φ_kw. Any filler word would go to the document's main topic, so a word must
    also be markedly commoner in that topic's other documents than in the corpus.
    """
    found = locate_words(text, run.vocabulary)
    words, places = np.unique(np.array([word for _, _, word in found], int), return_inverse=True)
    phi = topics.phi[:, words] + 1e-20  # (T, n)
    joint = topics.theta[row, :, None] * phi.astype(float)
    best = joint.argmax(axis=0)
    clear = joint.max(axis=0) > _CLEAR_MAJORITY * joint.sum(axis=0)
    users = run.dataset.counts[:, words].sign()
    within = users.T @ topics.theta - users[row].T @ topics.theta[[row]] + _PRIOR * topics.shares
    share = within[np.arange(len(words)), best] / within.sum(axis=1)
    # No topic can be lifted past 1 / its share, so ask less of a very large one.
    clear &= share > np.minimum(_CLEAR_LIFT * topics.shares[best], 0.7)
    return [
        Mention(start, end, topics.numbers[best[place]])
        for (start, end, _), place in zip(found, places, strict=True)
        if clear[place]
    ]


class Side(NamedTuple):
    """share: of the document's own text. links: to documents of that topic."""

    topic: int
    share: float
    links: int


class Bridge(NamedTuple):
    row: int
    sides: tuple[Side, ...]


@cached
def bridges(run: Run, topics: Topics, count: int) -> list[Bridge]:
    """The clearest first: by the evidence on the weaker side, times 1 − the topics' correlation.

    evidence_dk = √(θ^text_dk · links_dk / (links_d + 2)). Links that the import added for similar
    text would count the words twice, so they are left out.
    """
    corpus, flags = run.corpus, topic_flags(run, topics)
    pairs = corpus.pairs[(corpus.links["kind"] != "similarity").to_numpy()]
    graph = undirected_graph(pairs, len(corpus))
    degrees = graph.getnnz(axis=1)
    rows = np.flatnonzero((degrees >= 2 * _FEWEST_LINKS) & (word_evidence(run) >= 1))
    rows = rows[topics.has_topic[rows]]
    sure = np.flatnonzero((topics.theta.max(axis=1) >= _MOSTLY) & topics.has_topic)
    members = sp.csr_matrix((np.ones(len(sure)), (sure, topics.main[sure])), topics.theta.shape)
    links, shares = (graph[rows] @ members).toarray(), text_shares(run, topics, rows)  # (n, T)
    is_field = [_NO_FIELD.isdisjoint(flag.kind for flag in own) for own in flags.values()]
    evidence = np.sqrt(shares * links / (degrees[rows, None] + 2))
    evidence *= (links >= _FEWEST_LINKS) & (shares >= _LEAST_SHARE) & is_field

    ends = np.argsort(-evidence, axis=1, kind="stable")[:, :2]
    correlation = text_correlation(run.dataset, topics)[ends[:, 0], ends[:, 1]].clip(0)
    score = evidence[np.arange(len(rows)), ends[:, 1]] * (1 - correlation) * (correlation < _APART)
    return [
        Bridge(
            int(rows[at]),
            tuple(
                Side(topics.numbers[c], float(shares[at, c]), int(links[at, c])) for c in ends[at]
            ),
        )
        for at in largest(score, min(count, int(np.count_nonzero(score))))
    ]
