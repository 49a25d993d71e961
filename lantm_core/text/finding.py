"""Find a typed word, phrase or name in the texts, however they spell it."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from lantm_core.core.numerics.threads import blocks
from lantm_core.core.vocabulary import Vocabulary
from lantm_core.text.lemmas import Lexicon, Role

KEYWORD_FIELDS = ("author_keywords", "keywords")
OWN_FIELDS = ("title", "text", "author_keywords")  # what the authors wrote

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_LOOK_ALIKES = {"β": "ßϐ", "μ": "µ"}
_GREEK_SPELLINGS = {
    spelling: f"(?:{name}|[{letter}{_LOOK_ALIKES.get(letter, '')}])"
    for letter, name in _GREEK.items()
    for spelling in (letter, name)
}
# "IL6", "TGFβ" and "NF-κB" have two or three pieces, as "IL-6" and "TGF beta" have.
_PIECE = regex.compile(r"\p{Greek}+|\d+|[^\W\d_\p{Greek}]+[+#]*")
_PREFIX = re.compile("(?:anti|inter|intra|macro|meta|micro|multi|nano|non|post|semi)(?=....)")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, Japanese, Chinese
_GAP, _BETWEEN, _HYPHEN = r"[^\pL\pN+#]", r"(?:[\s\-‐‑–/'’]*|\.)", "[-‐‑]?"
_NAME_JOINT = re.compile(r"[,;:]| (?:and|und|et|y|e|en|[&+/]) ")
_BRACKETS = re.compile(r"\((.*?)\)")
_BLOCK, _BAR = 20_000, pa.scalar("|", pa.large_string())
_SHORTEST_ACRONYM = 3  # two letters stand for too many things


def uses_word(
    documents: pd.DataFrame,
    typed: str,
    vocabulary: Vocabulary,
    fields: Sequence[str] = (*OWN_FIELDS, "keywords"),
) -> NDArray[np.bool_]:
    """(n,): whether one of the `fields` has the word or phrase, in any form or as its acronym."""
    return _matching(documents, _patterns(typed, vocabulary), fields)


def mentions_name(documents: pd.DataFrame, name: str, vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """(n,): whether the title, the text or the authors' keywords have any part of a name."""
    patterns = [pattern for part in name_parts(name) for pattern in _patterns(part, vocabulary)]
    return _matching(documents, patterns, OWN_FIELDS)


def name_parts(name: str) -> list[str]:
    """A name is cut at commas and "and". Of what is in brackets, only an acronym counts."""
    inside = (own for own in _BRACKETS.findall(name) if " " not in own and not own.islower())
    acronyms = [own for own in inside if len(own) >= _SHORTEST_ACRONYM and not own.isdigit()]
    parts = map(str.strip, _NAME_JOINT.split(_BRACKETS.sub("", name)))
    return [*filter(None, parts), *acronyms]


def has_stop_word(name: str, vocabulary: Vocabulary) -> bool:
    """Whether it has one of the user's stop words, or the acronym or expansion of one."""
    if not vocabulary.settings.stop_words or vocabulary.settings.pretokenized:
        return False
    lexicon, lemmas = _lemmas(name, vocabulary)
    dropped = (*lexicon.unwanted, *(term for term, to in vocabulary.aliases.items() if not to))
    if any(map(lexicon.is_unwanted, lemmas)):
        return True
    return any(f" {term} " in f" {' '.join(lemmas)} " for term in dropped)


def _lemmas(typed: str, vocabulary: Vocabulary) -> tuple[Lexicon, list[str]]:
    lexicon = Lexicon(vocabulary.language, vocabulary.settings, vocabulary.other_languages)
    forms = (form for chunk in typed.split() for _, _, form in lexicon.split(chunk) if form)
    known = vocabulary.forms_of
    return lexicon, [vocabulary.lemmas.get(f) or lexicon.lemma(f.lower(), {}, known) for f in forms]


def in_either_alphabet(words: Sequence[str]) -> str | None:
    """A pattern in which "β" and "beta" are one. None if the words have no such letter."""
    pieces = _PIECE.findall(unicodedata.normalize("NFKC", " ".join(words)).lower())
    if _GREEK_SPELLINGS.keys().isdisjoint(pieces):
        return None
    return r"[\W_]*".join(_GREEK_SPELLINGS.get(piece, re.escape(piece)) for piece in pieces)


def _matching(
    documents: pd.DataFrame, patterns: Sequence[str], fields: Sequence[str]
) -> NDArray[np.bool_]:
    """The fields are searched as one text, since compiling the pattern is most of the work."""
    found = np.zeros(len(documents), bool)
    columns = [pa.array(documents[name], pa.large_string()) for name in fields if name in documents]
    for rows in blocks(len(documents), _BLOCK) if patterns and columns else ():
        texts = pc.binary_join_element_wise(*(one[rows] for one in columns), _BAR)
        found[rows] = pc.match_substring_regex(texts, "|".join(patterns), ignore_case=True)
    return found


def _patterns(typed: str, vocabulary: Vocabulary) -> list[str]:
    """One for `typed`, and one for its acronym or its expansion, if the texts define one."""
    typed = unicodedata.normalize("NFKC", typed).lower()
    if shown := re.fullmatch(r"(.+) \((\S+)\)", typed):  # as we show an acronym
        return _patterns(shown[1], vocabulary) + _patterns(shown[2], vocabulary)
    if not (pieces := _PIECE.findall(typed)):
        return []
    words = (word.replace("-", "") for word in typed.split())
    terms = {" ".join(vocabulary.lemma_of.get(w, w) for w in own) for own in (pieces, list(words))}
    spellings = [pieces]
    for expansion, acronym in vocabulary.acronyms.items():
        if acronym in terms:
            spellings.append(expansion.split())
        elif expansion in terms and len(acronym) >= _SHORTEST_ACRONYM:
            spellings.append([acronym])
    patterns = [_BETWEEN.join(_any_form(piece, vocabulary) for piece in own) for own in spellings]
    if _UNSPACED.search(typed):
        return patterns
    member = r"\d?" if pieces[-1] in _GREEK_SPELLINGS else ""  # TGF-β1 is a TGF-β
    return [rf"(?:^|{_GAP})(?:{'|'.join(patterns)}){member}(?:$|{_GAP})"]


def _any_form(word: str, vocabulary: Vocabulary) -> str:
    """Inflected or not, and with or without a hyphen: "multistate" and "multi-states"."""
    if word in _GREEK_SPELLINGS:
        return _GREEK_SPELLINGS[word]
    forms = {word, re.sub("y$", "ies", word), re.sub("ies$", "y", word)}
    forms |= vocabulary.forms_of.get(vocabulary.lemma_of.get(word, word), set())
    if word not in vocabulary.lemma_of and len(word) > 4:  # not counted, so its lemma is unknown
        forms.add(re.sub("(?<![sui])s$", "", word))

    def pattern(form: str) -> str:
        prefix = found[0] if (found := _PREFIX.match(form)) else ""
        rest = (_HYPHEN if len(form) > 5 else "").join(map(re.escape, form.removeprefix(prefix)))
        return f"{prefix}{_BETWEEN}{rest}" if prefix else rest

    return f"(?:{'|'.join(map(pattern, sorted(forms)))})" + ("s?" if len(word) > 1 else "")


def find_columns(typed: str, vocabulary: Vocabulary) -> list[list[int]]:
    """A text has `typed` if it has a column of each list. Empty if the vocabulary lacks it.

    A word is also found in the phrases and acronyms that hold it. A phrase that is no term needs
    all its words.
    """
    shown = [c for c, word in enumerate(vocabulary.words) if word.casefold() == typed.casefold()]
    if vocabulary.settings.pretokenized:
        tokens = [vocabulary.aliases.get(token, token) for token in typed.split()]
        found = [[vocabulary.columns[t]] if t in vocabulary.columns else [] for t in tokens]
        return found if all(found) else [shown] if shown else []
    lexicon, lemmas = _lemmas(typed, vocabulary)

    def holding(term: str) -> list[int]:
        term = f" {vocabulary.aliases.get(term, term)} "
        acronyms = {short for long, short in vocabulary.acronyms.items() if term in f" {long} "}
        terms = enumerate(vocabulary.terms)
        return [column for column, own in terms if term in f" {own} " or own in acronyms]

    if whole := sorted({*shown, *holding(" ".join(lemmas))}):
        return [whole]
    parts = [holding(lemma) for lemma in lemmas if lexicon.role(lemma) >= Role.ALONE]
    return parts if all(parts) else []
