"""The user's synonyms and dropped words, in lemmas."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

_DEFINED = re.compile(r"(.+) \(([^()]+)\)")  # as we show "long short-term memory (LSTM)"


@dataclass(frozen=True)
class Synonyms:
    """words: a lemma that is read as another, within phrases too.
    phrases: the other pairs, in which either side has several lemmas.
    shown: how the user spelt each term that others count as.
    """

    words: dict[str, str] = field(default_factory=dict)
    phrases: dict[str, str] = field(default_factory=dict)
    dropped: set[str] = field(default_factory=set)
    shown: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, replacements: Mapping[str, str], readings: Callable[[str], list[str]]) -> Self:
        """`readings` gives the lemmas that a typed term may mean, the likeliest first."""

        def meanings(typed: str) -> list[str]:
            found = _DEFINED.fullmatch(typed)
            return readings(found[2]) + readings(found[1]) if found else readings(typed)

        pairs: dict[str, str] = {}
        shown, dropped = {}, set()
        for typed, other in replacements.items():
            if targets := meanings(other):
                pairs |= {term: targets[0] for term in meanings(typed) if term != targets[0]}
                pairs = dict.fromkeys(targets[1:], targets[0]) | pairs
                shown[targets[0]] = other
            elif not other:
                dropped.update(meanings(typed))
        pairs = followed(pairs)
        single = cls({term: to for term, to in pairs.items() if " " not in term + to})
        joined = single.in_words
        return cls(
            single.words,
            {joined(term): joined(to) for term, to in pairs.items() if term not in single.words},
            {joined(pairs.get(term, term)) for term in dropped},
            {joined(term): typed for term, typed in shown.items() if pairs.get(term, term) == term},
        )

    def in_words(self, term: str) -> str:
        return " ".join(self.words.get(lemma, lemma) for lemma in term.split(" "))


def followed(pairs: Mapping[str, str]) -> dict[str, str]:
    """With a → b and b → c, a → c. A circle ends at its alphabetically first term."""
    ends = {}
    for start in pairs:
        path = [start]
        while path[-1] in pairs and pairs[path[-1]] not in path:
            path.append(pairs[path[-1]])
        is_circle = path[-1] in pairs
        ends[start] = min(path[path.index(pairs[path[-1]]) :]) if is_circle else path[-1]
    return ends
