"""An author's name, however a database writes it, and whether it is a person's at all."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

from lantm_core.ingest.references.keys import fold_text

_INITIALS = r"(?:\p{Lu}\p{Ll}?\.(?:-?\p{L}\.)*-?|\p{Lu}(?:-?\p{Lu}){0,3}\.?)"
_ENDS_IN_INITIALS = regex.compile(rf"(.*?\p{{L}}{{2}}.*?)((?: {_INITIALS}{{1,5}}+)+)")
_HAS_INITIALS = regex.compile(r"\b\p{Lu}{1,3}\b")
_ASIDES = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]|,? (?:Jr|Sr|III|2nd|3rd|PhD)\b\.?|\bet al\b\.?"
    r"|^(?:(?:Dr|Prof)\.? )+"
)
_WORD = regex.compile(r"(\p{L}[\p{L}\p{M}'’]*)(\.?)")
_UMLAUT = re.compile(r"(?<=[aou])e(?=[^aeiou])")
PARTICLES = frozenset(
    ("al", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "ter", "van", "von")
)
_NOBODY = re.compile(r"(?i)(?:anon(?:ymous)?|unknown|no authors? (?:name|listed).*|others|n/?a)\.?")
_GROUP_WORDS = """
    group groups grp groupe grupo consortium consortia collaboration collaborations collaborative
    collaborators investigator investigators network committee team initiative organization
    organisation association society institute institut instituto university department ministry
    foundation federation commission taskforce task participants members contributors editors
    trialists registry programme workgroup behalf inc ltd gruppo arbeitsgruppe editorial initi
    nct isrctn ctri euctr actrn chictr irct drks umin jprn tctr pactr rbr
"""
# These are surnames too, so they mark a group only in a longer name without a comma.
_PERHAPS_GROUP_WORDS = """
    study trial project panel board council center centre centers college academy unit office agency
    program alliance cohort staff working of for the res dis
"""
_GROUP, _PERHAPS_GROUP = frozenset(_GROUP_WORDS.split()), frozenset(_PERHAPS_GROUP_WORDS.split())
_NUMBER_OR_ACRONYM = re.compile(r"\d{3}|^[A-Z]{2,6}$")
_LETTERS = re.compile(r"[a-z]+")
_LONGEST_NAME = 120


class Name(NamedTuple):
    """key: the surname, folded, and the same for Müller, Mueller and Muller.
    parts: the given names, folded. An initial is one letter.
    """

    surname: str
    given: str
    initials: str
    key: str
    parts: tuple[str, ...]

    @property
    def short(self) -> str:
        return f"{self.surname} {self.initials}".strip()

    @property
    def is_spelt_out(self) -> bool:
        return any(len(part) > 1 for part in self.parts)


def split_authors(cell: str, commas_separate: bool = False) -> list[str]:
    """`commas_separate`: the collection has no semicolons, so `Ann Lee, Bo Chen` is two people."""
    if ";" in cell:
        return cell.split(";")
    names = []
    for part in re.split(r"\||,? and |,? & ", cell):
        pieces = [piece.strip() for piece in re.split(r"(?<=\.)(?<! [JS]r\.), ", part)]
        if len(whole := part.split(", ")) > 1 and all(" " in one.strip() for one in whole):
            is_list = commas_separate or len(whole) > 2 or _HAS_INITIALS.search(whole[0])
            pieces = whole if is_list else pieces
        names += pieces
    return [cell] if len(names) > 1 and is_group(cell) and "," not in cell else names


def is_group(name: str) -> bool:
    """A consortium, an agency, or a trial's registration number."""
    name = _without_asides(name)
    words = _LETTERS.findall(name.lower())
    if not _GROUP.isdisjoint(words) or _NUMBER_OR_ACRONYM.search(name):
        return True
    if "," in name or _PERHAPS_GROUP.isdisjoint(words):
        return False
    return (len(words) > 2 and "." not in name) or words[-1] in ("study", "trial", "project")


def parse_name(written: str) -> Name:
    """From `Peng, RD`, `Peng R.D.`, `Peng, Roger D.` or `Roger D. Peng`. Nobody's is empty."""
    name = _without_asides(written)
    surname, given = ("", "") if _NOBODY.fullmatch(name) else _surname_and_given(name)
    initials, parts = _given_names(given, surname.isupper())
    return Name(surname, given, initials, _UMLAUT.sub("", fold_text(surname)), parts)


def short_name(name: str) -> str:
    """`Peng RD`, or "" for nobody."""
    return parse_name(name).short


def ris_name(written: str) -> str:
    """`Surname, Given`. Reference managers take a name without a comma for an organisation's."""
    if is_group(written := written.strip()):
        return written
    if "," in written:  # without their stops, the initials AO would be printed as the name Ao
        return re.sub(r"(?<= )[A-Z]{1,3}$", lambda run: ". ".join(run[0]) + ".", written)
    if not (name := parse_name(written)).given:
        return written
    given = name.given if name.is_spelt_out else "".join(f"{one}." for one in name.initials)
    return f"{name.surname}, {given}"


def _without_asides(name: str) -> str:
    return " ".join(_ASIDES.sub("", name[:_LONGEST_NAME]).split()).strip(" ,")


@lru_cache(maxsize=2**14)
def _given_names(given: str, in_capitals: bool) -> tuple[str, tuple[str, ...]]:
    """A run of capitals is initials, unless the whole name is in capitals and the run is long."""
    initials, parts = "", list[str]()
    for word, dot in _WORD.findall(given):
        if word.isupper() and len(word) <= (3 if in_capitals else 6):
            initials += word
            parts += fold_text(word)
        elif word not in PARTICLES:
            initials += word if word.upper() == word.lower() else word[0].upper()
            parts.append(fold_text(word[0] if dot and len(word) <= 3 else word))  # Chr.
    return initials, tuple(filter(None, parts))


def _surname_and_given(name: str) -> tuple[str, str]:
    if "," in name:
        surname, _, given = name.partition(",")
        return surname.strip(), given.strip()
    words = name.split(" ")
    capitals = [word for word in words if len(word) > 4 and word.isupper() and "." not in word]
    if capitals and not name.isupper():  # Samira BELKADI, or BELKADI Samira
        return " ".join(capitals), " ".join(word for word in words if word not in capitals)
    if found := _ENDS_IN_INITIALS.fullmatch(name):
        return found[1].strip(), found[2].strip()
    starts = (at for at, word in enumerate(words) if at and word.lower() in PARTICLES)
    start = next(starts, len(words) - 1)
    return " ".join(words[start:]), " ".join(words[:start])
