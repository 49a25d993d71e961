"""Random chains of steps, with downloads and uploads in between. No step may forget another.

Set LANTM_CHAINS to try more of them.
"""

import os
import shlex
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import lantm_core
from lantm_core.cli import main
from lantm_core.core.errors import LantmError
from lantm_core.core.history import Decision
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.core.topics import Edit
from lantm_core.features.history.methods import chain_methods, selection_methods
from lantm_core.features.history.reproduction import reproduction
from lantm_core.features.history.selection import FOUND, LATER, REMOVED, selection
from lantm_core.features.steering.changes import (
    UNREAD,
    AddTopic,
    BringBack,
    DropType,
    DropWords,
    Exclude,
    ExcludeTopic,
    JoinWords,
    KeepYears,
    Screened,
    Split,
)
from lantm_core.features.steering.plan import as_parent, ask, waiting_changes
from lantm_core.features.steering.refitting import refit_project, save, train_draft
from lantm_core.features.steering.results import excluded_table
from lantm_core.features.topics import tables
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.sweeps import run_sweep, tuning_account
from lantm_core.ingest.importing import import_corpus
from lantm_core.project.archive import packed
from lantm_core.project.drafts import add_draft
from lantm_core.results.result import Study
from lantm_core.training.run import split_options
from tests.support.steering import adopt_cell, themed_documents

EVERY = themed_documents([40, 40, 70, 60, 10, 40], twins=(0, 1), length=30)
EVERY["document_type"] = np.where(np.arange(len(EVERY)) % 37, "Article", "Editorial")
FIRST, UPDATE = EVERY[:230], EVERY[200:]  # the updated search finds 30 of them again
THEMES = EVERY.set_index("id")["label"]


class Remark(Decision):
    """As a feature would declare one."""

    kind = "remark"
    text: str

    def sentence(self):
        return self.text


@dataclass
class Reviewer:
    """Takes steps, and keeps its own notes of what must hold."""

    workspace: object
    rng: np.random.Generator
    out: set = field(default_factory=set)
    asked_out: set = field(default_factory=set)
    asked_back: set = field(default_factory=set)
    dropped: set = field(default_factory=set)
    remarks: list = field(default_factory=list)
    steps: set = field(default_factory=set)
    asked: set = field(default_factory=set)
    read: int = 0

    def begin(self):
        self.draft = add_draft(self.workspace, import_corpus([Path("first.csv")]), "Review")
        if self.rng.random() < 0.5:
            ids = self.rng.permutation(FIRST["id"]).tolist()
            excluded = dict.fromkeys(ids[:8], "") | dict.fromkeys(ids[8:12], "Wrong design")
            self.draft.decide(Screened(included=ids[20:], excluded=excluded, unread=ids[12:20]))
            self.asked_out, self.read = set(ids[:20]), len(ids) - 8
        self.project = None
        self.train()

    def topic(self):
        return int(self.rng.choice(self.project.topics.numbers))

    def edit(self, action, name="", count=1):
        topics = self.rng.choice(self.project.topics.numbers, count, replace=False).tolist()
        self.project.add_edit(Edit(action=action, topics=topics, name=name))

    def rename(self):
        self.edit("rename", f"Name {self.rng.integers(10**6)}")

    def note(self):
        self.edit("note", "It's odd")

    def theme(self):
        self.edit("group", "Theme", 2)

    def merge(self):
        self.edit("merge", count=2)

    def hide(self):
        self.edit("hide")

    def undo(self):
        self.project.undo_edit()

    def remark(self):
        self.remarks.append(Remark(text=f"Remark {len(self.remarks)}"))
        self.project.decide(self.remarks[-1])

    def exclude(self):
        ids = self.rng.choice(self.project.run.corpus.documents["id"], 4, replace=False).tolist()
        ask(self.project, Exclude(reason=str(self.rng.choice(["Off topic", "Poor"])), ids=ids))
        self.asked_out |= set(ids)

    def exclude_topic(self):
        parent, number = as_parent(self.project), self.topic()
        if any(
            change.topic == number for change in self.project.history.since_fit.of(ExcludeTopic)
        ):
            return
        ids = parent.ids(number)[int(self.rng.choice([0, 5])) :]
        ask(self.project, ExcludeTopic.of(parent, number, "Noise", ids))
        self.asked_out |= set(ids)

    def years(self):
        if "years" not in self.asked:
            ask(self.project, KeepYears(first=2001))
            self.asked.add("years")
            self.asked_out |= set(EVERY["id"][EVERY["year"] < 2001])

    def drop_type(self):
        if "type" not in self.asked:
            ask(self.project, DropType(name="Editorial"))
            self.asked.add("type")
            self.asked_out |= set(EVERY["id"][EVERY["document_type"] == "Editorial"])

    def bring_back(self):
        if ids := list(excluded_table(self.project)["id"][:3]):
            ask(self.project, BringBack(ids=ids))
            self.asked_back |= set(ids)

    def split(self):
        ask(self.project, Split.of(as_parent(self.project), self.topic()))

    def add_topic(self):
        if not self.project.history.of(AddTopic):
            ask(self.project, AddTopic(name="Violins", words=("violina", "violinb", "violinc")))

    def drop_word(self):
        word = self.project.topics.words[0][-1]
        ask(self.project, DropWords(words=(word,)))
        self.dropped.add(word)

    def join_words(self):
        *_, word, other = self.project.topics.words[-1]
        if self.dropped.isdisjoint([word, other]):
            ask(self.project, JoinWords(words=(f"{word} = {other}",)))
            self.dropped.add(word)

    def travel(self):
        before = self.project
        self.project = self.workspace.add_file(BytesIO(packed(before)), "review.lantm")
        assert self.project.history.model_dump() == before.history.model_dump()
        self.workspace.delete(before.id)

    def refit(self, **options):
        self.fit(lambda: self.save(refit_project(self.project, options)), "topics")

    def add_records(self):
        self.refit(add="update.csv")

    def adopt(self):
        xi, topics = float(self.rng.choice([0.3, 0.6])), int(self.rng.choice([3, 5, 6]))
        run_sweep(self.project, SweepSettings(xi=(xi,), topics=(topics,)), Machines(workers=1))
        self.fit(lambda: adopt_cell(self.workspace, self.project, xi, topics), "anew")

    def train(self):
        options = {"topics": 4, "pretokenized": True, "seed": int(self.rng.integers(9))}
        settings = split_options(options)[1]
        self.fit(lambda: self.save(train_draft(self.draft, settings, self.project)), "files")

    def save(self, fitted):
        return save(self.workspace, fitted, "Review", self.project)

    def fit(self, make, start):
        old = self.project
        parent, waiting = old and as_parent(old), waiting_changes(old) if old else []
        self.project = make()
        self.out = (self.out | self.asked_out) - self.asked_back
        self.asked_out, self.asked_back = set(), set()
        self.steps = set() if start == "files" else self.steps | {start}
        if start != "files":
            self.steps |= {
                change.kind for change in waiting if isinstance(change, Split | BringBack)
            }
        assert not waiting_changes(self.project)
        assert self.dropped.isdisjoint(self.project.run.vocabulary.words)
        if parent:
            self.check_topics(parent, {getattr(change, "topic", None) for change in waiting})

    def check_topics(self, parent, changed):
        """A decision about a topic is on a topic of the same themes, or is said to be lost."""
        child, lost = as_parent(self.project), " ".join(self.project.history.fits[-1].lost)
        for number, old in parent.groups.items():
            is_decided = old.note or old.theme or old.hidden or old.name.startswith("Name")
            if not is_decided or number in changed or f"Topic {number}," in lost:
                continue
            [heir] = [n for n in child.groups if child.origin(n).parent == number]
            new = child.groups[heir]
            assert (new.name, new.note, new.theme) == (old.name, old.note, old.theme)
            assert new.hidden == old.hidden
            assert THEMES[list(child.ids(heir))].mode()[0] in set(THEMES[list(parent.ids(number))])

    def check(self):
        project, study = self.project, Study.of(self.project)
        known = set(project.full_corpus.documents["id"])
        assert set(project.run.corpus.documents["id"]) == known - self.out
        assert project.history.of(Remark) == self.remarks

        table = selection(study)
        count = table.groupby("stage")["records"].sum()
        found, removed, passed, gone = (
            count.reindex(stages).sum()
            for stages in (FOUND, REMOVED, ["screened", "not_screened"], ["excluded", *LATER])
        )
        assert found == project.run.corpus.report.records_read
        assert (found - removed, passed - gone) == (passed, len(project.run.corpus))
        assert count["included"] == len(project.run.corpus)
        assert not self.read or count["screened"] == self.read
        reasons = table["detail"][table["stage"].isin([*REMOVED, "excluded", *LATER])]
        reasons = reasons[reasons != ""]
        assert sorted(reasons) == sorted(set(excluded_table(project)["reason"]))
        by_topic = table["stage"][table["detail"].str.contains("in the topic")]
        assert by_topic.str.endswith("automation").all()

        methods = " ".join([*selection_methods(study), *chain_methods(study)])
        assert all(methods.count(reason) == 1 for reason in set(reasons) - {UNREAD})
        for step, words in {
            "topics": "from the topics of the fit before",
            "anew": "from scratch",
            "split": "in two",
            "bring back": "took back",
        }.items():
            assert (words in methods) == (step in self.steps), step
        assert ("chosen from" in tuning_account(project)) == ("anew" in self.steps)

    def check_command(self):
        for line in reproduction(self.project).splitlines():
            if arguments := shlex.split(line, comments=True):
                result = CliRunner().invoke(main, arguments[1:])
                assert result.exit_code == 0, (line, result.output)
        again = lantm_core.load("results")
        for table, own in (
            (again.document_topics, tables.document_topics_table),
            (again.topic_words, tables.topic_words_table),
            (again.excluded, excluded_table),
            (again.subtopics, tables.subtopics_table),
        ):
            pd.testing.assert_frame_equal(table, own(self.project))
        for field_ in ("names", "notes", "theme_names"):
            assert getattr(again._project.topics, field_) == getattr(self.project.topics, field_)
        assert selection(Study.of(again._project)).equals(selection(Study.of(self.project)))


DECISIONS = (
    *("rename", "note", "theme", "merge", "hide", "undo", "remark", "travel", "exclude"),
    *("exclude_topic", "years", "bring_back", "split", "add_topic", "drop_word"),
    *("drop_type", "join_words"),
)
FITS = ("refit", "adopt", "add_records", "train")


@pytest.mark.parametrize("seed", range(int(os.environ.get("LANTM_CHAINS", "2"))))
def test_no_step_forgets_another(workspace, tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    FIRST.to_csv("first.csv", index=False)
    UPDATE.to_csv("update.csv", index=False)
    reviewer = Reviewer(workspace, np.random.default_rng(seed))
    reviewer.begin()
    for fit in reviewer.rng.choice(FITS, 3, p=[0.3, 0.35, 0.2, 0.15]):
        for step in (
            *reviewer.rng.choice(DECISIONS, 4),
            "travel",
            fit,
            reviewer.rng.choice(DECISIONS),
        ):
            history = reviewer.project.history
            try:
                getattr(reviewer, step)()
            except LantmError:  # what can't be done is refused, and changes nothing
                assert step == "adopt" or reviewer.project.history == history
            reviewer.check()
    assert len(reviewer.project.history.fits) > 1
    reviewer.check_command()
