"""A study's history as a list, and its PRISMA diagram with the searches behind it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from lantm_core.core.corpus import FileReport
from lantm_core.core.history import History
from lantm_core.core.provenance import SearchRecord
from lantm_core.features.history.results import SELECTION
from lantm_core.features.history.searches import Searched, database_of, search_key, searches_of
from lantm_core.features.history.selection import all_exclusions
from lantm_core.features.steering.plan import Owner
from lantm_core.features.steering.tasks import GoBackTask
from lantm_core.project.history import is_repeatable
from lantm_core.project.memory import Memory
from lantm_core.project.project import Project
from lantm_core.results.result import Study
from lantm_core.ui import jobs, session
from lantm_core.ui.results import show_result
from lantm_core.ui.state import kept
from lantm_core.ui.widgets import literal

_CANT_GO_BACK = "Its project is not here, and this version or these files can't make it again."
_MOST_LINES = 200  # between two fits
_MOST_SEARCHES, _FIRST_DAY = 20, date(1990, 1, 1)


def history_list(project: Project) -> None:
    history, is_busy = project.history, jobs.watch(GoBackTask, project=project.id)
    here = {one.history.fits[-1].id for one in session.workspace().projects()}
    times = [entry.at for entry in history.entries if entry.kind == "fit"]
    for index, (fit, stretch) in enumerate(zip(history.fits, history.stretches(), strict=False)):
        _lines(stretch)
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                literal(f"Fit {index + 1}. {fit.sentence()}")
                when = local_time(at) if (at := times[index]) else "Time not recorded"
                literal(f"{when} · version {fit.version or 'not recorded'}", "caption")
                for sentence in fit.lost:
                    literal(sentence, "caption")
            if index == len(times) - 1:
                continue
            can_go = fit.id in here or is_repeatable(history, index)
            key, why_not = f"go-back-{project.id}-{index}", None if can_go else _CANT_GO_BACK
            if st.button("Go back to it", key, why_not, disabled=is_busy or not can_go):
                jobs.start(GoBackTask(project=project.id, fit=index))
                st.rerun()
    _lines(history.since_fit, waiting=" (waits for the next fit)")
    if len(times) > 1:
        hint = (
            "Going back deletes nothing. What you excluded since then waits there for a refit, and "
            "you can take it back."
        )
        if history.fits[0].files != history.fits[-1].files:
            hint += " Records that you added since then are not there."
        literal(hint, "caption")


def local_time(time: datetime) -> str:
    zone = timezone(timedelta(minutes=-(st.context.timezone_offset or 0)))
    return f"{time.astimezone(zone):%d %b %Y, %H:%M}"


def _lines(stretch: History, waiting: str = "") -> None:
    items = [
        f"<li>{escape(entry.sentence)}{waiting if entry.waits else ''}"
        f"<time>{local_time(entry.at) if entry.at else ''}</time></li>"
        for entry in stretch.entries[-_MOST_LINES:]
    ]
    if (earlier := len(stretch.entries) - _MOST_LINES) > 0:
        items.insert(0, f"<li>{earlier:,} earlier steps, which the workbook lists</li>")
    if items:
        st.html(f'<ul class="history-list">{"".join(items)}</ul>')


@dataclass(frozen=True, kw_only=True)
class _SearchForm(Memory):
    """The controls of one search keep their values in the history, for all of its files."""

    owner: Owner
    files: Sequence[FileReport]

    @property
    def memory(self) -> Memory:
        return self

    @property
    def values(self) -> dict[str, Any]:
        values = self._record.model_dump()
        with suppress(ValueError):
            return values | {"date": date.fromisoformat(values["date"])}
        return values | {"date": None}

    def update(self, values: dict[str, Any]) -> None:
        typed = {name: str(value or "").strip() for name, value in values.items()}
        keys = tuple(map(search_key, self.files))
        self.owner.decide(Searched(files=keys, search=self._record.model_copy(update=typed)))

    @property
    def _record(self) -> SearchRecord:
        file = self.files[0]
        first = file.search or SearchRecord(database=database_of(file), date=file.exported)
        return searches_of(self.owner).get(search_key(file), first)


def selection_view(study: Study) -> None:
    assert study.owner is not None
    diagram, searches = st.columns([3, 1], gap="medium")
    with diagram:
        hint = "" if study.is_trained else "It counts the exclusions that wait for the training."
        show_result(SELECTION, study, hint)
        _left_out(study)
    with searches:
        with st.container(gap="xxsmall"):
            literal("Your searches", "heading")
            literal(
                "They go into the methods, and the date tells which year is unfinished.", "caption"
            )
        for files in _by_database(study.corpus.report.files)[:_MOST_SEARCHES]:
            with st.container(border=True):
                _searches(study.owner, files)


def _left_out(study: Study) -> None:
    rows = [
        (id, title, exclusion.reason)
        for exclusion in all_exclusions(study)
        for id, title in zip(exclusion.ids, exclusion.titles, strict=True)
    ]
    excluded = pd.DataFrame(rows, columns=["id", "title", "reason"])
    for title, records in {"Duplicates": study.corpus.duplicates, "Excluded": excluded}.items():
        if len(records):
            fold = st.expander(f"{title}: {len(records):,}", key=f"left-{title}", on_change="rerun")
            if fold.open:
                names = {name: name.replace("_", " ").capitalize() for name in records}
                fold.dataframe(records.rename(columns=names), hide_index=True)


def _by_database(files: Sequence[FileReport]) -> list[list[FileReport]]:
    """By the format, which typing never changes. A file that we fetched is a search by itself."""
    groups: dict[str, list[FileReport]] = {}
    for file in files:
        if not (file.cited_works or file.holds_links):
            groups.setdefault(search_key(file) if file.search else file.format, []).append(file)
    return list(groups.values())


def _searches(owner: Owner, files: list[FileReport]) -> None:
    """Databases export a large search in several files."""
    typed = searches_of(owner)
    told = {(one.query, one.date) for file in files if (one := typed.get(search_key(file)))}
    control = kept(owner, f"field-one-search-{search_key(files[0])[:16]}")
    label = f"These {len(files)} files come from one search"
    is_one = len(files) == 1 or st.checkbox(label, len(told) < 2, **control)
    for own in [files] if is_one else [[file] for file in files[:_MOST_SEARCHES]]:
        id = f"{owner.memory.id}-{files.index(own[0])}-{search_key(own[0])[:16]}-{len(own)}"
        form = _SearchForm(id, owner.memory.store, owner=owner, files=own)
        names = own[0].name + (f" and {len(own) - 1} more" if own[1:] else "")
        literal(f"{names}: {sum(file.records for file in own):,} records", "caption")
        st.text_input("Database", max_chars=200, **kept(form, "database"))
        st.date_input("Date", None, _FIRST_DAY, format="YYYY-MM-DD", **kept(form, "date"))
        st.text_area("Query", height=68, max_chars=20_000, **kept(form, "query"))
        example = "Such as: articles in English, 2000 to 2024"
        st.text_input("Limits", max_chars=1_000, placeholder=example, **kept(form, "limits"))
