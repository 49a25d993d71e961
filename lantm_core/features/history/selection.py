"""How the records that were found became the documents that were analysed, after PRISMA 2020."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from lantm_core.charts.drawing import INK, LINE, Chart, Drawing, Medium, paged
from lantm_core.core.corpus import Corpus, Exclusion
from lantm_core.core.history import History
from lantm_core.core.prose import some
from lantm_core.features.history.searches import Search, searches
from lantm_core.features.steering.changes import Screened
from lantm_core.features.steering.plan import exclusions, standing
from lantm_core.ingest.exclusions import present_ids
from lantm_core.results.result import Study

FOUND = ("identified", "citation_searching")
REMOVED = ("not_retrieved", "duplicates", "automation", "removed")
LATER = ("later_automation", "later_excluded")
_BEFORE_SCREENING = {"automation": "automation", "rule": "removed", "person": "excluded"}
_LONGEST_QUERY, MOST_TABLES = 250, 6
_BAND, _ARROW, _PAD, _LEAST = 12, 14, 4, 30
_TINT = "#c6dbef"
_MOST_REASONS = 12

# A heading, and then its parts, each with how far it is indented.
Box = list[tuple[int, str]]


def selection(study: Study) -> pd.DataFrame:
    """stage, detail and records. Each reason stands once, and the stages add up:

    screened + not_screened = FOUND − REMOVED, and included = that − excluded − LATER.
    `excluded` are a person's choices. LATER were excluded after screening had included them.
    """
    corpus, found = study.corpus, searches(study.corpus, study.owner)
    rows = [("identified", detail, count) for detail, count in _identified(found)]
    cited = Counter[str]()
    for file in corpus.report.files:
        if file.cited_works:
            cited[f"Citation searching, {file.cited_works.date}"] += file.records
    rows += [("citation_searching", detail, count) for detail, count in cited.items()]
    if left := sum(search.not_retrieved for search in found):
        rows.append(("not_retrieved", "", left))
    rows.append(("duplicates", "", corpus.report.duplicates_merged))
    staged, considered, read = _staged(study)
    counts = [(stage, one.reason, len(one.ids)) for stage, one in staged]
    counts.sort(key=lambda row: -row[2])
    rows += [row for stage in ("automation", "removed") for row in counts if row[0] == stage]
    rows.append(("screened", "", len(considered) if read is None else len(considered & read)))
    if read is not None and (passed := len(considered - read)):
        rows.append(("not_screened", "", passed))
    rows += [row for stage in ("excluded", *LATER) for row in counts if row[0] == stage]
    gone = sum(count for stage, _, count in counts if stage in ("excluded", *LATER))
    rows.append(("included", "", len(considered) - gone))
    return pd.DataFrame(rows, columns=["stage", "detail", "records"])


def total(table: pd.DataFrame, *stages: str) -> int:
    """The records at these stages of a `selection`."""
    return int(table["records"][table["stage"].isin(stages)].sum())


def has_selection(study: Study) -> bool:
    """Not for a user's own table that was analysed whole."""
    if any(map(_described, searches(study.corpus, study.owner))):
        return True
    table = selection(study)
    return bool(table["records"].sum() > total(table, "identified", "screened", "included"))


def made_history(study: Study) -> History:
    """Of a project, without what waits. A draft's selection is what its training will make."""
    history = study.owner.history if study.owner else History()
    return history.before(len(history.fits) - 1) if study.is_trained else history


def all_exclusions(study: Study) -> list[Exclusion]:
    waiting = [] if study.is_trained else exclusions(study.corpus, made_history(study))
    return [*study.corpus.report.exclusions, *waiting]


def _staged(study: Study) -> tuple[list[tuple[str, Exclusion]], set[str], set[str] | None]:
    """Each exclusion's stage, the ids that were not removed before screening, and those read."""
    full: Corpus = study.project.full_corpus if study.is_trained else study.corpus
    history = made_history(study)
    chosen_by: dict[str, str] = {}
    for change in standing(full, history):
        for leaving in change.leaving(full):
            chosen_by.setdefault(leaving.reason, leaving.by)
    read, at_screening = None, set()
    if screened := history.latest(Screened):
        read = set(present_ids(full, [*screened.included, *screened.excluded]))
        at_screening = {reason for _, reason, _ in screened.leaving(full)}
    staged, considered = [], set(study.corpus.documents["id"])
    for exclusion in all_exclusions(study):
        by = chosen_by.get(exclusion.reason, "rule")
        stage = _BEFORE_SCREENING[by]
        is_later = by == "person" or not (read or set()).isdisjoint(exclusion.ids)
        if read is not None and is_later and exclusion.reason not in at_screening:
            stage = "later_automation" if by == "automation" else "later_excluded"
        staged.append((stage, exclusion))
        if stage in REMOVED:
            considered -= set(exclusion.ids)
        else:
            considered |= set(exclusion.ids)
    return staged, considered, read


def _identified(found: list[Search]) -> Iterator[tuple[str, int]]:
    """No database is ever summed up with another. Only many tables of the user's own are."""
    tables = [search for search in found if not _described(search)]
    for search in found:
        if detail := _described(search):
            yield detail, search.records + search.not_retrieved
        elif len(tables) <= MOST_TABLES:
            yield search.files[0].name, search.records
    if len(tables) > MOST_TABLES:
        yield some(len(tables), "file"), sum(search.records for search in tables)


def _described(search: Search) -> str:
    """A long query is left to the methods."""
    record = search.record
    if not (record.database or record.query or record.date or record.limits):
        return ""
    told = f" on {record.date}" if record.date else ""
    told += f" for “{record.query}”" if 0 < len(record.query) <= _LONGEST_QUERY else ""
    searched, limits = told and f", searched{told}", record.limits and f"; limits: {record.limits}"
    return f"{record.database or search.files[0].name}{searched}{limits}"


class _Row(NamedTuple):
    """A box on the way down, and the one beside it. joins: whether that one leads into it."""

    phase: str
    main: Box
    side: Box | None = None
    joins: bool = False


@dataclass(frozen=True, eq=False)
class FlowDiagram(Chart):
    """table: a `selection`. is_screened: whether the history has a screening of single records."""

    table: pd.DataFrame
    is_screened: bool = False

    def pages(self, medium: Medium) -> list[Drawing]:
        left = _BAND + _PAD
        across = (medium.width - left - _ARROW - 1) / 2
        other = " and other methods" if self._count("citation_searching") else ""
        lines = medium.wrap(f"Identification of studies via databases{other}", 2 * across, True)
        head = Drawing(LINE * len(lines) + 5 + _PAD)
        head.box(left, 0.5, medium.width - 1, head.height - _PAD, _TINT)
        head.text((left + medium.width) / 2, (head.height - _PAD) / 2, lines, "center", bold=True)
        strips, rows = [], list(self._rows())
        for phase, own in groupby(rows, lambda row: row.phase):
            strip, least = Drawing(0.5), medium.measure(phase, True) + 2 * _PAD
            for row in own:
                _draw_row(strip, medium, row, across, max(least, _LEAST), row is rows[-1])
                least = 0
            bottom = strip.height - (1 if phase == rows[-1].phase else _ARROW)
            strip.box(0.5, 0.5, _BAND, bottom, _TINT)
            strip.text(_BAND / 2, bottom / 2, phase, "center", bold=True, upright=True)
            strips.append(strip)
        return paged(medium, strips, [head])

    def _rows(self) -> Iterator[_Row]:
        found = self._box("Records identified from databases", "identified")
        if self._count("citation_searching"):
            cited = self._box("Records identified by citation searching", "citation_searching")
            yield _Row("Identification", found, cited, joins=True)
            found = [(0, _counted("Records identified in all", self._count(*FOUND)))]
        removed = [(0, _counted("Records removed before screening", self._count(*REMOVED)))]
        for stage, heading in {
            "not_retrieved": "Matched but not downloaded",
            "duplicates": "Duplicate records",
            "automation": "Marked as ineligible by automation tools",
            "removed": "Removed for other reasons",
        }.items():
            if stage != "not_retrieved" or self._count(stage):
                removed += [(depth + 1, text) for depth, text in self._box(heading, stage)]
        yield _Row("Identification", found, removed)
        # Without a record of screening, the diagram must not say that anyone read them.
        screened = self._box(
            f"Records {'screened' if self.is_screened else 'considered'}", "screened"
        )
        if self._count("not_screened"):
            screened += self._box("Records that were not screened", "not_screened")
        yield _Row("Screening", screened, self._box("Records excluded by a person", "excluded"))
        if later := self._count(*LATER):
            kept = [(0, _counted("Records kept after screening", later + self._count("included")))]
            gone = [(0, _counted("Records excluded afterwards", later))]
            gone += self._box("", "later_excluded")[1:]
            if self._count("later_automation"):
                gone += [
                    (d + 1, t) for d, t in self._box("By automation tools", "later_automation")
                ]
            yield _Row("Screening", kept, gone)
        yield _Row("Included", self._box("Documents included in the analysis", "included"))

    def _count(self, *stages: str) -> int:
        return total(self.table, *stages)

    def _box(self, heading: str, stage: str) -> Box:
        own = self.table[(self.table["stage"] == stage) & (self.table["detail"] != "")]
        parts = list(zip(own["detail"], own["records"], strict=True))
        if stage != "identified" and len(parts) > _MOST_REASONS:
            rest = parts[_MOST_REASONS - 1 :]
            parts[_MOST_REASONS - 1 :] = [(f"{len(rest)} other reasons", sum(n for _, n in rest))]
        return [(0, _counted(heading, self._count(stage))), *((1, _counted(*p)) for p in parts)]


def _counted(text: str, count: int) -> str:
    return f"{text} (n\u00a0=\u00a0{count:,})"


def _draw_row(
    strip: Drawing, medium: Medium, row: _Row, across: float, least: float, is_last: bool
) -> None:
    """At the foot of `strip`, which grows by it."""
    boxes = [_wrapped(medium, box, across - 2 * _PAD) for box in (row.main, row.side) if box]
    top, left = strip.height, _BAND + _PAD
    bottom = top + max(least, *(LINE * len(lines) + 2 * _PAD for lines in boxes))
    for place, lines in enumerate(boxes):
        x = left + place * (across + _ARROW)
        strip.line([x, x + across, x + across, x, x], [top, top, bottom, bottom, top], INK, 0.6)
        first = (top + bottom - LINE * (len(lines) - 1)) / 2
        for number, (indent, line) in enumerate(lines):
            strip.text(x + _PAD + indent, first + LINE * number, line)
    if row.side:
        ends = [left + across, left + across + _ARROW]
        start, end = ends[::-1] if row.joins else ends
        middle, back = (top + bottom) / 2, end + (4 if row.joins else -4)
        strip.line([start, back], middle, INK, 0.6)
        strip.area([end, back, back], [middle, middle - 2, middle + 2], INK)
    strip.height = bottom + (1 if is_last else _ARROW)
    if not is_last:
        x, tip = left + across / 2, strip.height
        strip.line(x, [bottom, tip - 4], INK, 0.6)
        strip.area([x, x - 2, x + 2], [tip, tip - 4, tip - 4], INK)


def _wrapped(medium: Medium, box: Box, room: float) -> list[tuple[float, str]]:
    """Each line with its indent. A part's further lines hang under its first."""
    step, lines = min(6, room / 20), []
    for depth, text in box:
        indent, hang = step * depth, step if depth else 0
        first, *rest = medium.wrap(text, room - indent - hang)
        lines += [(indent, first), *((indent + hang, line) for line in rest)]
    return lines
