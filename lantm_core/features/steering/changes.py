"""What a researcher can ask of the next fit. Each kind is declared once, and listed in `CHANGES`.

`lantm --help` reads the flags from here, so nothing slow is imported.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Self

from lantm_core.core.decision import Decision
from lantm_core.core.errors import LantmError
from lantm_core.core.prose import listed, some
from lantm_core.core.settings import TextSettings

if TYPE_CHECKING:
    from lantm_core.core.corpus import Corpus
    from lantm_core.features.steering.flags import Flags
    from lantm_core.features.steering.plan import Parent

LONGEST_REASON = 200
NO_REASON, UNREAD = "No reason given", "Left unread when screening stopped"
NO_NOTICES = (
    "Whether a document is retracted is not recorded here. To know, import a database's export, or "
    "look the documents up in OpenAlex."
)
_IDS_IN_A_FLAG, _MOST_NAMED = 500, 8

Arguments = Iterator[tuple[str, ...]]
Chooser = Literal["rule", "person", "automation"]


class Flag(NamedTuple):
    """values: what each stands for, as help shows it. Without any, the flag is a switch."""

    name: str
    values: tuple[str, ...]
    help: str


class Leaving(NamedTuple):
    """by: who chose them, which decides their box in the PRISMA diagram."""

    by: Chooser
    reason: str
    ids: Iterable[str]


class Change(Decision):
    """flags: those that ask for it. in_train: whether `lantm train` has them, or only `refit`."""

    waits = True
    flags: ClassVar[tuple[Flag, ...]] = ()
    in_train: ClassVar[bool] = True

    @classmethod
    def from_flags(cls, flags: "Flags") -> Iterable[Self]:
        raise NotImplementedError

    def arguments(self) -> Arguments:
        """The flags that ask for it again."""
        raise NotImplementedError

    def in_methods(self) -> str:
        """What follows "we" where the methods tell its fit. Exclusions and words are told apart."""
        return ""

    def leaving(self, corpus: "Corpus") -> Iterable[Leaving]:
        """Its effect on the documents, of this fit and of every later one."""
        return ()

    def reworded(self, text: TextSettings) -> TextSettings:
        """Its effect on the words."""
        return text

    def settled(self, parent: "Parent") -> "Change":
        """What it comes to now. Topics may have been renamed or merged since it was asked."""
        return self


class Screened(Change):
    """The outcome of screening. The excluded and the unread leave; any that it doesn't name stay.

    excluded: each id's reason, or "". unread: those left when the reader stopped.
    """

    kind = "screened"
    flags = (
        Flag("screened-in", ("IDS",), "Records that you read and included."),
        Flag("screened-out", ("REASON", "IDS"), "Records that you read and excluded."),
        Flag("unread", ("IDS",), "Records that were left unread when you stopped."),
    )

    included: tuple[str, ...] = ()
    excluded: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    unread: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return "all"

    @classmethod
    def from_flags(cls, flags: "Flags") -> Iterator[Self]:
        included, unread = flags.ids("screened-in"), flags.ids("unread")
        excluded = {id: why for why, ids in flags.ids_by("screened-out").items() for id in ids}
        if included or excluded or unread:
            yield cls(included=included, excluded=excluded, unread=unread)

    def arguments(self) -> Arguments:
        yield from _with_ids(self.included, "--screened-in")
        for reason, ids in self._by_reason().items():
            yield from _with_ids(ids, "--screened-out", reason)
        yield from _with_ids(self.unread, "--unread")

    def sentence(self) -> str:
        read = some(len(self.included) + len(self.excluded), "record")
        rest = f", and {len(self.unread):,} left unread" if self.unread else ""
        return f"Screening: {read} read, {len(self.included):,} included{rest}"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        yield from (Leaving("person", reason, ids) for reason, ids in self._by_reason().items())
        yield Leaving("automation", UNREAD, self.unread)

    def _by_reason(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id, reason in self.excluded.items():
            ids[" ".join(reason.split())[:LONGEST_REASON].strip() or NO_REASON].append(id)
        return dict(sorted(ids.items()))


class Rule(Change):
    """An exclusion by what the records say. It holds for records that are added later too.

    Its flag is a switch, unless it reads and writes that itself.
    """

    @classmethod
    def from_flags(cls, flags: "Flags") -> Iterable[Self]:
        return [cls()] if any(flags.each(cls.flags[0].name)) else []

    def arguments(self) -> Arguments:
        yield (f"--{self.flags[0].name}",)

    def count(self, corpus: "Corpus") -> int:
        return sum(len(list(ids)) for _, _, ids in self.leaving(corpus))


class DropRetracted(Rule):
    kind = "drop retracted"
    flags = (Flag("drop-retracted", (), "Exclude retracted papers, their notices and errata."),)

    @classmethod
    def from_flags(cls, flags: "Flags") -> Iterable[Self]:
        if (asked := super().from_flags(flags)) and "notice" not in flags.corpus.documents:
            flags.warnings.append(NO_NOTICES)
        return asked

    def sentence(self) -> str:
        return "Exclude retracted papers, retraction notices and errata"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        from lantm_core.ingest.exclusions import retracted

        return (Leaving("rule", reason, ids) for reason, ids in retracted(corpus).items())


class KeepYears(Rule):
    """An undated document stays."""

    kind = "keep years"
    flags = (Flag("years", ("A-B",), "Keep only these years, as in 2015-2024 or 2015-."),)

    first: int | None = None
    last: int | None = None

    @property
    def subject(self) -> str:
        return "years"

    @classmethod
    def parse(cls, years: str) -> Self:
        """2015-2024, 2015-, -2024 or 2020."""
        years = re.sub(r"\s*(?:[-–—]|to)\s*", "-", years.strip())
        found = re.fullmatch(r"(\d{4})?(?:-(\d{4})?)?", years)
        first, last = (found[1], found[2] if "-" in years else found[1]) if found else (None, None)
        if not (first or last) or (first and last and first > last):
            raise LantmError(
                f"The years to keep (--years) can't be {years!r}. Give the earlier one first, as "
                "in 2015-2024, 2015- or -2024."
            )
        return cls(first=int(first) if first else None, last=int(last) if last else None)

    @classmethod
    def from_flags(cls, flags: "Flags") -> Iterator[Self]:
        if not (years := flags.each("years")):
            return
        rule = cls.parse("-".join(str(year or "") for year in years))
        undated = int(flags.corpus.documents["year"].isna().sum())
        if undated == len(flags.corpus):
            raise LantmError("These documents have no years to choose by. Exclude them by id.")
        if undated:
            flags.warnings.append(f"{undated:,} documents have no year, and were kept.")
        yield rule

    def arguments(self) -> Arguments:
        yield "--years", f"{self.first or ''}-{self.last or ''}"

    def sentence(self) -> str:
        return f"Exclude what was {self._reason[0].lower()}{self._reason[1:]}"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        outside = (corpus.years < (self.first or 0)) | (corpus.years > (self.last or 9999))
        yield Leaving("rule", self._reason, corpus.documents["id"][outside])

    @property
    def _reason(self) -> str:
        if self.first and self.last:
            span = self.first if self.first == self.last else f"{self.first}–{self.last}"
            return f"Not published in {span}"
        return f"Published before {self.first}" if self.first else f"Published after {self.last}"


class DropType(Rule):
    kind = "drop type"
    flags = (Flag("drop-type", ("TYPE",), "Exclude documents of this type."),)

    name: str

    @classmethod
    def from_flags(cls, flags: "Flags") -> list[Self]:
        from lantm_core.ingest.exclusions import known_type

        return [cls(name=known_type(flags.corpus, name)) for name in flags.each("drop-type")]

    def arguments(self) -> Arguments:
        yield "--drop-type", self.name

    def sentence(self) -> str:
        return f"Exclude the type “{self.name}”"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        from lantm_core.ingest.exclusions import of_type

        yield Leaving("rule", f"Document type: {self.name}", of_type(corpus, self.name))


class DropWithoutAbstract(Rule):
    kind = "drop without abstract"
    flags = (Flag("drop-without-abstract", (), "Exclude documents that have only a title."),)

    def sentence(self) -> str:
        return "Exclude documents without an abstract"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        yield Leaving("rule", "No abstract", corpus.documents["id"][corpus.documents["text"] == ""])


class Exclude(Change):
    """Documents that the user chose."""

    kind = "exclude"
    by: ClassVar[Chooser] = "person"
    flags: ClassVar[tuple[Flag, ...]] = (
        Flag("exclude", ("REASON", "IDS"), "Exclude these ids or DOIs, between commas."),
        Flag("drop", ("FILE",), "Or those in this file, one a line."),
    )

    reason: str
    ids: tuple[str, ...]

    @classmethod
    def from_flags(cls, flags: "Flags") -> list[Self]:
        lists = flags.ids_by("exclude") | flags.ids_in_files("drop")
        return [cls(reason=reason, ids=ids) for reason, ids in lists.items()]

    def arguments(self) -> Arguments:
        return _with_ids(self.ids, f"--{self.flags[0].name}", self.reason)

    def sentence(self) -> str:
        return f"Exclude {some(len(self.ids), 'document')}: {self.reason}"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        yield Leaving(self.by, self.reason, self.ids)


class ExcludeByModel(Exclude):
    """The documents of an excluded topic, once that topic is no more."""

    kind, by = "exclude by model", "automation"
    flags = (Flag("exclude-by-model", ("REASON", "IDS"), "Exclude what an earlier fit chose."),)

    @classmethod
    def from_flags(cls, flags: "Flags") -> list[Self]:
        return [cls(reason=why, ids=ids) for why, ids in flags.ids_by("exclude-by-model").items()]


class ExcludeTopic(Change):
    """Leave out a topic, and the documents that it had when the user asked.

    members: the fitted topics that it held then. is_part: whether `ids` are not just its documents.
    """

    kind = "exclude topic"
    in_train = False
    flags = (
        Flag("drop-topic", ("N[:REASON]",), "Exclude this topic, and the documents that it leads."),
        Flag("only", ("N", "IDS"), "Exclude only these documents with that topic."),
    )

    topic: int
    members: tuple[int, ...]
    name: str
    reason: str = ""
    ids: tuple[str, ...]
    is_part: bool = False

    @property
    def subject(self) -> str:
        return str(self.topic)

    @classmethod
    def of(
        cls, parent: "Parent", topic: int, reason: str = "", ids: Sequence[str] | None = None
    ) -> Self:
        led = parent.ids(topic)
        return cls(
            topic=topic,
            members=parent.members(topic),
            name=parent.name(topic),
            reason=reason and checked_reason(reason),
            ids=tuple(led if ids is None else ids),
            is_part=ids is not None and set(ids) != set(led),
        )

    @classmethod
    def from_flags(cls, flags: "Flags") -> Iterator[Self]:
        only = flags.ids_by("only")
        for value in flags.each("drop-topic"):
            numbers, _, reason = str(value).partition(":")
            for topic in flags.topics(numbers, "drop-topic"):
                yield cls.of(flags.parent, topic, reason.strip(), only.pop(str(topic), None))
        if stray := next(iter(only), None):
            raise LantmError(f"`--only {stray}` needs `--drop-topic {stray}`. Give both.")

    def arguments(self) -> Arguments:
        yield "--drop-topic", f"{self.topic}: {self.reason}" if self.reason else str(self.topic)
        if self.is_part:
            yield from _with_ids(self.ids, "--only", str(self.topic))

    def sentence(self) -> str:
        told = f"Exclude topic {self.topic}, “{self.name}”, with {some(len(self.ids), 'document')}"
        return f"{told}: {self.reason}" if self.reason else told

    def in_methods(self) -> str:
        return f"removed the topic “{self.name}”"

    def leaving(self, corpus: "Corpus") -> Iterator[Leaving]:
        return self.documents().leaving(corpus)

    def documents(self) -> ExcludeByModel:
        where = f"the topic “{self.name}”"
        reason = f"{self.reason} (in {where})" if self.reason else f"In {where}"
        return ExcludeByModel(reason=reason[:LONGEST_REASON].strip(), ids=self.ids)

    def settled(self, parent: "Parent") -> Change:
        """If it has been merged since, the same documents go and the merged topic stays."""
        if self.members not in parent.every.members:
            return self.documents()
        return self.of(parent, self.topic, self.reason, self.ids)


class BringBack(Change):
    kind = "bring back"
    flags = (Flag("bring-back", ("IDS",), "Keep these documents, whatever excluded them."),)

    ids: tuple[str, ...]

    @classmethod
    def from_flags(cls, flags: "Flags") -> list[Self]:
        return [cls(ids=ids)] if (ids := flags.ids("bring-back")) else []

    def arguments(self) -> Arguments:
        return _with_ids(self.ids, "--bring-back")

    def sentence(self) -> str:
        return f"Bring back {some(len(self.ids), 'document')}"

    def in_methods(self) -> str:
        return f"took back the exclusion of {some(len(self.ids), 'document')}"


class Split(Change):
    """members: the fitted topics that it held when the user asked."""

    kind = "split"
    of_fit = True
    in_train = False
    flags = (Flag("split", ("N",), "Split this topic in two."),)

    topic: int
    members: tuple[int, ...]
    name: str

    @property
    def subject(self) -> str:
        return str(self.topic)

    @classmethod
    def of(cls, parent: "Parent", topic: int) -> Self:
        return cls(topic=topic, members=parent.members(topic), name=parent.name(topic))

    @classmethod
    def from_flags(cls, flags: "Flags") -> list[Self]:
        topics = (n for value in flags.each("split") for n in flags.topics(value, "split"))
        return [cls.of(flags.parent, topic) for topic in topics]

    def arguments(self) -> Arguments:
        yield "--split", str(self.topic)

    def sentence(self) -> str:
        return f"Split topic {self.topic}, “{self.name}”"

    def in_methods(self) -> str:
        return f"split “{self.name}” in two"

    def settled(self, parent: "Parent") -> Change:
        if self.members not in parent.every.members:
            raise LantmError(
                f"Topic {self.topic} has been merged or parted since you asked to split it. Take "
                "the split back, or undo that."
            )
        return self.of(parent, self.topic)


class AddTopic(Change):
    """A topic that grows from a few words, or from a few documents, or from both."""

    kind = "add topic"
    of_fit = True
    flags = (
        Flag("add-topic", ("'NAME: WORD, WORD'",), "One more topic, from these words."),
        Flag("grow-from", ("NAME", "IDS"), "Or from these documents."),
    )

    name: str
    words: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()

    @classmethod
    def from_flags(cls, flags: "Flags") -> list["AddTopic"]:
        from lantm_core.features.steering.seeds import new_topic, parse_topic

        documents = flags.ids_by("grow-from")
        asked = [
            parse_topic(one) if isinstance(one, str) else (one[0], tuple(flags.cells(one[1])))
            for one in flags.each("add-topic")
        ]
        asked += [(name, ()) for name in documents if name not in dict(asked)]
        return [new_topic(name, words, documents.get(name, ())) for name, words in asked]

    def arguments(self) -> Arguments:
        yield "--add-topic", f"{self.name}: {', '.join(self.words)}".strip()
        yield from _with_ids(self.ids, "--grow-from", self.name)

    def sentence(self) -> str:
        chosen = [some(len(self.ids), "document")] if self.ids else []
        return f"Add the topic “{self.name}”, from {_few([*chosen, *self.words])}"

    def in_methods(self) -> str:
        words = f"the words {listed(f'“{word}”' for word in self.words)}" if self.words else ""
        chosen = f"{some(len(self.ids), 'document')} of our choice" if self.ids else ""
        sources = " and with ".join(filter(None, [words, chosen]))
        return f"seeded the topic “{self.name}” with {sources}"


class WordChange(Change):
    """Its flag is the text setting of that name, which `lantm train` takes as it is."""

    of_fit = True
    in_train = False
    setting: ClassVar[str]

    words: tuple[str, ...]

    @classmethod
    def from_flags(cls, flags: "Flags") -> list[Self]:
        words = tuple(flags.each(cls.setting))
        return [cls(words=words)] if words else []

    def arguments(self) -> Arguments:
        return ((f"--{self.setting.replace('_', '-')}", word) for word in self.words)

    def reworded(self, text: TextSettings) -> TextSettings:
        """To keep a word takes back its being dropped or joined, and the other way round."""
        own = {entry.partition("=")[0].strip() for entry in self.words}
        opposed = ("drop_words", "synonyms") if isinstance(self, KeepWords) else ("keep_words",)
        lists = {
            name: tuple(e for e in getattr(text, name) if e.partition("=")[0].strip() not in own)
            for name in opposed
        }
        lists[self.setting] = tuple(dict.fromkeys([*getattr(text, self.setting), *self.words]))
        return text.changed(**lists)


class DropWords(WordChange):
    kind, setting = "drop words", "drop_words"

    def sentence(self) -> str:
        return f"Drop {_few(self.words)}"


class JoinWords(WordChange):
    """words: as "colour = color". A thesaurus also drops the terms that it replaces by nothing."""

    kind, setting = "join words", "synonyms"

    def sentence(self) -> str:
        dropped = [entry.removesuffix(" =") for entry in self.words if entry.endswith(" =")]
        parts = {"Join": [e for e in self.words if not e.endswith(" =")], "Drop": dropped}
        return ". ".join(f"{verb} {_few(own)}" for verb, own in parts.items() if own)


class KeepWords(WordChange):
    kind, setting = "keep words", "keep_words"

    def sentence(self) -> str:
        return f"Count {_few(self.words)} again"


# A fit makes its changes in this order, and a document is excluded for the first reason.
CHANGES: tuple[type[Change], ...] = (
    *(Screened, DropRetracted, KeepYears, DropType, DropWithoutAbstract),
    *(Exclude, ExcludeByModel, ExcludeTopic, BringBack),
    *(Split, AddTopic, DropWords, JoinWords, KeepWords),
)


def in_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: CHANGES.index(type(change)))


def checked_reason(reason: str) -> str:
    if not (reason := " ".join(reason.split())):
        raise LantmError("An exclusion needs a reason, which the methods will give. Type one.")
    if len(reason) > LONGEST_REASON:
        raise LantmError(f"That reason is longer than {LONGEST_REASON} characters. Shorten it.")
    return reason


def _with_ids(ids: Sequence[str], *flag: str) -> Arguments:
    """The ids as rows of CSV, none too long for one argument."""
    for start in range(0, len(ids), _IDS_IN_A_FLAG):
        row = io.StringIO()
        csv.writer(row).writerow(ids[start : start + _IDS_IN_A_FLAG])
        yield (*flag, row.getvalue().removesuffix("\r\n"))


def _few(items: Sequence[str]) -> str:
    shown, more = ", ".join(items[:_MOST_NAMED]), len(items) - _MOST_NAMED
    return f"{shown} and {more:,} more" if more > 0 else shown
