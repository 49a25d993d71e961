"""Turn a fit and the user's edits into the topics that every page and file shows."""

from collections.abc import Sequence

import numpy as np

from lantm_core.analysis.topics.coherence import npmi
from lantm_core.analysis.topics.edits import replay
from lantm_core.analysis.topics.relevance import relevant_words, word_marginal
from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import Floats, TopicFit
from lantm_core.data.topics import Edit, Topics, regroup

SHOWN_WORDS = 10
_NAME_WORDS = 3


def view_topics(fit: TopicFit, dataset: Dataset, edits: Sequence[Edit] = ()) -> Topics:
    """The visible topics after `edits`. Raises LantmError if one of them is impossible."""
    groups = {n: group for n, group in replay(edits, len(fit.phi)).items() if not group.hidden}
    members = tuple(group.members for group in groups.values())
    phi = _merged_phi(fit, members)
    shown = relevant_words(phi, word_marginal(fit), SHOWN_WORDS)
    words = tuple(tuple(dataset.words[row]) for row in shown)
    return Topics(
        numbers=tuple(groups),
        names=tuple(
            group.name or default_name(own)
            for group, own in zip(groups.values(), words, strict=True)
        ),
        members=members,
        theta=fit.theta if len(members) == len(fit.phi) else regroup(fit.theta, members),
        phi=phi,
        words=words,
        coherence=npmi(dataset.counts, shown),
    )


def default_name(words: Sequence[str]) -> str:
    """The first few words, without repeats: a phrase stands in for its parts."""
    chosen: list[str] = []
    for word in words:
        parts = set(word.split())
        within = [old for old in chosen if set(old.split()) < parts]
        if within:
            chosen[chosen.index(within[0])] = word
            chosen = [old for old in chosen if old not in within]
        elif not any(_akin(new, old) for new in parts for old in " ".join(chosen).split()):
            chosen.append(word)
        if len(chosen) == _NAME_WORDS:
            break
    return ", ".join(chosen)


def _akin(first: str, second: str) -> bool:
    """As "design" and "designers" are."""
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) > 3 and long.startswith(short))


def _merged_phi(fit: TopicFit, members: tuple[tuple[int, ...], ...]) -> Floats:
    """φ_g = Σ_k∈g share_k φ_k / Σ_k∈g share_k, shape (T, V)."""
    shares = fit.theta.mean(axis=0, dtype=np.float64) + 1e-12
    columns = [np.array(group) - 1 for group in members]
    return np.array([np.average(fit.phi[k], 0, shares[k]) for k in columns], dtype=np.float32)
