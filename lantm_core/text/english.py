"""English lemmas: the dictionary's, except where it would lose a field's own meaning.

`known` has the corpus's words in lower case. It stands in for what the dictionary lacks.
"""

import re
from collections.abc import Container, Mapping
from functools import cache, lru_cache

from simplemma.strategies import DictionaryLookupStrategy

# "Training" is not a train, "graphics" is not several graphics, and "worst" says more than "bad".
_UNINFLECTED = re.compile(r"(?:ing|ics|er|est|worse|worst|data|media)$")
_INFLECTED = re.compile(
    r"(?:izing|y[sz]ing|(?:top|clin|dem|biot|plast|terist|heurist|[fr][au]br|^crit|^metr)ics)$"
)
_RARE_GERUND = 0.25
_AMERICAN = {
    "isation": "ization",
    "ise": "ize",
    "ised": "ized",
    "yse": "yze",
    "our": "or",
    "oural": "oral",
    "tre": "ter",
    "elling": "eling",
    "gramme": "gram",
}
_BRITISH = re.compile(rf"(?<=...)(?:{'|'.join(_AMERICAN)})$")


def lemma(word: str, frequency: Mapping[str, int], known: Container[str]) -> str:
    base = _base(word, frequency, known)
    american = _BRITISH.sub(lambda ending: _AMERICAN[ending[0]], base)
    return american if american in known else base


def verb(word: str) -> str | None:
    """The verb of an -ing form."""
    return _look_up(word) if word.endswith("ing") else None


def in_other_number(word: str) -> set[str]:
    """What its regular plural may be, or its singular."""
    if word.endswith(("ss", "us", "is", "x", "ch", "sh")):
        return {word.removesuffix("is") + "es"}
    if word.endswith("s"):
        return {word[:-1], re.sub("ies$", "y", word), re.sub("ses$", "sis", word)}
    return {word + "s", re.sub("(?<![aeou])y$", "ies", word)} - {word}


def singular_name(form: str, known: Container[str]) -> str:
    """GPUs and iSchools lose their s. AIDS does not."""
    is_plural = form.endswith("s") and (form[-2].isupper() or form[:-1].lower() in known)
    return form[:-1] if is_plural else form


def _base(word: str, frequency: Mapping[str, int], known: Container[str]) -> str:
    if (root := verb(word)) and frequency.get(word, 0) < _RARE_GERUND * frequency.get(root, 0):
        return root  # a rare "designing" is only a verb, where "rendering" is a subject
    if _UNINFLECTED.search(word) and not _INFLECTED.search(word):
        return word
    is_plural = len(word) > 3 and word.endswith("s") and word[-2] != "s" and word[:-1] in known
    return _look_up(word) or (word[:-1] if is_plural else word)


@lru_cache(maxsize=2**16)  # a refit and the names ask again
def _look_up(word: str) -> str | None:
    found = _dictionary().get_lemma(word, "en")
    return found.lower() if found and found.isalpha() else None


_dictionary = cache(DictionaryLookupStrategy)
