"""What one step used to forget of another."""

import json
import shutil
import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

import lantm_core
from lantm_core import LantmError
from lantm_core.core.corpus import FileReport
from lantm_core.core.progress import silent
from lantm_core.core.provenance import CitedWorksRecord, SearchRecord
from lantm_core.core.topics import Edit
from lantm_core.features.history.methods import chain_methods, selection_methods
from lantm_core.features.history.naming import study_name
from lantm_core.features.history.reproduction import commands, obstacle, reproduction
from lantm_core.features.history.results import SELECTION
from lantm_core.features.history.searches import Searched, database_of, searches_of
from lantm_core.features.history.selection import FlowDiagram, selection
from lantm_core.features.steering.changes import (
    AddTopic,
    DropRetracted,
    Exclude,
    ExcludeByModel,
    ExcludeTopic,
    KeepYears,
    Screened,
    Split,
)
from lantm_core.features.steering.plan import as_parent, ask, waiting_changes
from lantm_core.features.steering.refitting import go_back, refit_project, save, train_draft
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.stability import topic_stability
from lantm_core.features.tuning.sweeps import measure_stability
from lantm_core.features.tuning.tasks import AdoptTask
from lantm_core.project.archive import packed
from lantm_core.project.drafts import add_draft, current_draft
from lantm_core.project.workspace import Workspace
from lantm_core.results.result import Study
from tests.charts.legibility import legible_text
from tests.support.steering import adopt_cell, themed_documents

DOCUMENTS = themed_documents([50, 50, 130, 122, 8, 40], twins=(0, 1))
THEMES = DOCUMENTS.set_index("id")["label"]
STORED = Path(__file__).parents[2] / "formats"


@pytest.fixture(scope="module")
def fits():
    """A first fit, and a refit that split the twins and added the violins."""
    first = lantm_core.train(DOCUMENTS, topics=4, pretokenized=True)
    twins = number(first._project, "ocean")
    second = first.refit(split=twins, add_topic="Violins: violina, violinb, violinc")
    return [packed(model._project) for model in (first, second)]


@pytest.fixture
def first(workspace, fits):
    return workspace.add_file(BytesIO(fits[0]), "first")


@pytest.fixture
def steered(workspace, fits):
    return workspace.add_file(BytesIO(fits[1]), "second")


def number(project, theme):
    is_own = (project.run.corpus.documents["id"].map(THEMES) == theme).to_numpy()
    return int(pd.Series(as_parent(project).every.main_numbers[is_own]).mode()[0])


def name(project, theme):
    return as_parent(project).name(number(project, theme))


def refitted(workspace, project, **options):
    return save(workspace, refit_project(project, options), project.name, project)


def test_a_tuned_setting_keeps_added_split_merged_and_named_topics(workspace, steered):
    for theme in ("ocean", "planet"):
        steered.add_edit(Edit(action="rename", topics=(number(steered, theme),), name=theme))
    merged = number(steered, "garden"), number(steered, "engine")
    steered.add_edit(Edit(action="merge", topics=merged, name="Both"))
    ask(steered, Exclude(reason="Off topic", ids=("d1", "d2")))
    adopted = adopt_cell(workspace, steered, 0.3, 6)
    names = [name(adopted, theme) for theme in ("ocean", "planet", "violin", "garden", "engine")]
    assert names == ["ocean", "planet", "Violins", "Both", "Both"]
    assert (len(adopted.run.corpus), adopted.history.fits[-1].lost) == (398, ())
    assert not waiting_changes(steered)


def test_a_hidden_topic_that_is_swallowed_hides_no_other_and_the_user_is_asked(workspace, first):
    market = number(first, "market")
    first.add_edit(Edit(action="hide", topics=(market,)))
    task = AdoptTask(project=first.id, weight=0.8, topics=3)
    task.run(workspace, silent)
    [lost] = AdoptTask.question(first)["accepted"]
    assert (len(workspace.projects()), f"Topic {market}," in lost) == (1, True)
    AdoptTask(**AdoptTask.question(first)).run(workspace, silent)
    assert workspace.current().topics.numbers == (1, 2, 3)


def test_stability_runs_grow_the_added_topic_and_repeat_the_split(steered):
    measure_stability(steered, Machines(workers=1))
    found = topic_stability(steered).set_index("topic")["found"]
    assert min(found[number(steered, theme)] for theme in ("violin", "ocean", "planet")) >= 8
    assert "--stability" in commands(steered)[-1]


def test_an_exclusion_does_not_grow_when_its_topic_is_merged(workspace, first):
    market = number(first, "market")
    ids = as_parent(first).ids(market)[3:]
    ask(first, ExcludeTopic.of(as_parent(first), market, "Noise", ids))
    first.add_edit(Edit(action="merge", topics=(market, number(first, "garden"))))
    child = refitted(workspace, first)
    [exclusion] = child.run.corpus.report.exclusions
    assert (exclusion.ids, len(child.topics)) == (ids, 3)


@pytest.mark.parametrize("is_here", [True, False])
def test_going_back_keeps_the_later_exclusions_waiting(workspace, first, is_here):
    first.add_edit(Edit(action="rename", topics=(1,), name="Mine"))
    names, theta = first.topics.names, first.topics.theta
    child = refitted(workspace, first, drop_topic=number(first, "market"), split=2, years="2001-")
    searched = Searched(files=("x",), search=SearchRecord(query="seas"))
    child.decide(searched)
    if not is_here:
        workspace.delete(first.id)
    for _ in range(2):
        go_back(workspace, child, 0)
    back = workspace.current()
    assert (back.topics.names, (back.topics.theta == theta).all()) == (names, True)
    assert list(map(type, waiting_changes(back))) == [KeepYears, ExcludeByModel]
    assert (back.history.of(Searched), len(workspace.studies())) == ([searched], 1)


def test_added_records_are_merged_and_meet_the_same_rules(first, tmp_path):
    later = themed_documents([10, 10], seed=5).assign(id=lambda d: "n" + d["id"], doi="")
    pd.concat([DOCUMENTS[:40], later]).to_csv(tmp_path / "update.csv", index=False)
    options = {
        "add": tmp_path / "update.csv",
        "years": "2001-",
        "exclude": {"Off\ntopic": "d1\nd2"},
    }
    fitted = refit_project(first, options)
    left = {one.reason: len(one.ids) for one in fitted.run.corpus.report.exclusions}
    assert left == {"Published before 2001": 21, "Off topic": 2}
    assert (len(fitted.full_corpus), fitted.history.fits[-1].added) == (420, 20)


def test_an_untitled_text_is_not_quoted_among_the_excluded():
    untitled = DOCUMENTS[:60].drop(columns="title")
    model = lantm_core.train(untitled, topics=2, pretokenized=True, exclude={"Odd": ["d1"]})
    assert model.excluded.to_numpy().tolist() == [["d1", "", "Odd"]]


def test_screening_may_keep_very_few():
    kept, rest = DOCUMENTS["id"][:16], DOCUMENTS["id"][16:]
    model = lantm_core.train(DOCUMENTS, topics=2, pretokenized=True, screened_in=kept, unread=rest)
    assert list(model.document_topics["id"]) == list(kept)


def test_another_models_flag_is_refused(first):
    with pytest.raises(LantmError, match="--eta is a setting of na-we-slda"):
        lantm_core.train(DOCUMENTS, eta=0.5)
    with pytest.raises(LantmError, match="--xi is a setting of lantm"):
        refit_project(first, {"model": "lda", "xi": 0.5})


def test_the_flow_diagram_counts_by_search_and_tells_people_from_machines(workspace, run):
    files = [
        *(FileReport(name=f"{n}.txt", format="Web of Science", records=10) for n in range(14)),
        FileReport(name="scopus.csv", format="Scopus CSV", records=25),
        FileReport(
            name="c", format="x", records=5, cited_works=CitedWorksRecord(date="2026-01-02")
        ),
    ]
    counts = {"files": files, "records_read": 170, "duplicates_merged": 10}
    corpus = replace(run.corpus, report=run.corpus.report.model_copy(update=counts))
    draft, ids = add_draft(workspace, corpus, "x"), list(corpus.documents["id"])
    search = SearchRecord(query="seas", date="2026-01-01", limits="English")
    draft.decide(
        Searched(files=tuple(file.name for file in files[:14]), search=search),
        Screened(included=ids[:60], excluded=dict.fromkeys(ids[60:100], ""), unread=ids[100:155]),
        ExcludeByModel(reason="In the topic “Noise”", ids=ids[:7]),
    )
    table = selection(Study(corpus, draft))
    assert table.to_numpy().tolist() == [
        ["identified", "Web of Science, searched on 2026-01-01 for “seas”; limits: English", 140],
        ["identified", "Scopus", 25],
        ["citation_searching", "Citation searching, 2026-01-02", 5],
        ["duplicates", "", 10],
        ["automation", "Left unread when screening stopped", 55],
        ["screened", "", 100],
        ["not_screened", "", 5],
        ["excluded", "No reason given", 40],
        ["later_automation", "In the topic “Noise”", 7],
        ["included", "", 58],
    ]
    for width in (252, 518):
        [page] = FlowDiagram(table, is_screened=True).in_print(width)
        legible_text(page)


def test_works_that_a_search_matched_but_did_not_fetch_are_counted(run):
    search = SearchRecord(database="OpenAlex", query="tides", date="2026-01-05", matched=300)
    files = [
        FileReport(name="mine.csv", format="CSV table", records=60),
        FileReport(name="b.jsonl", format="OpenAlex JSON", records=100, search=search),
        FileReport(name="links.csv", format="CSV table", records=99, holds_links=True),
    ]
    corpus = replace(run.corpus, report=run.corpus.report.model_copy(update={"files": files}))
    assert selection(Study(corpus)).to_numpy().tolist() == [
        ["identified", "mine.csv", 60],
        ["identified", "OpenAlex, searched on 2026-01-05 for “tides”", 300],
        ["not_retrieved", "", 200],
        ["duplicates", "", 0],
        ["screened", "", 160],
        ["included", "", 160],
    ]


def test_a_table_that_was_analysed_whole_has_no_flow_diagram(workspace, first):
    child = refitted(workspace, first, years="2001-")
    for project, has_one in ((first, False), (child, True)):
        methods = " ".join(selection_methods(study := Study.of(project)))
        assert (SELECTION.unmet(study) is None, "PRISMA" in methods) == (has_one, has_one)


def test_a_reference_manager_is_not_called_a_database():
    files = [FileReport(name="a", format=name) for name in ("Zotero CSV", "PubMed MEDLINE", "RIS")]
    assert list(map(database_of, files)) == ["", "PubMed", ""]


def test_a_study_of_exports_is_named_for_its_subject_and_told_apart(run):
    keywords = ["Sea level; tides", "sea level; Sea ice", "Tides; SAR", "sea level"] * 40
    files = [FileReport(name="download_1-500.txt", format="Web of Science")]
    corpus = replace(
        run.corpus,
        documents=run.corpus.documents.assign(keywords=keywords),
        report=run.corpus.report.model_copy(update={"files": files}),
    )
    exported, wanted = replace(run, corpus=corpus), "Sea level, tides and SAR"
    assert study_name("download_1-500", exported) == wanted
    assert study_name("download_1-500", exported, [wanted]) == f"{wanted} (2)"
    assert study_name("My table", run) == "My table"


@pytest.mark.parametrize("version", [1, 2])
def test_no_command_is_promised_for_a_project_of_an_earlier_version(version):
    model = lantm_core.load(STORED / f"v{version}/lantm.lantm")
    assert "version 0.1.0" in obstacle(model._project)
    assert reproduction(model._project).startswith(f"# {obstacle(model._project)}")


@pytest.mark.parametrize("is_read_again", [False, True])
def test_training_again_promises_a_command_only_for_files_that_were_read_again(
    workspace, is_read_again
):
    old = workspace.add_file(STORED / "v1/lantm.lantm", "old")
    if is_read_again:
        documents = old.run.corpus.documents.assign(notice="")
        draft = add_draft(workspace, replace(old.run.corpus, documents=documents), "again")
    else:
        draft = add_draft(workspace, old.run.corpus, "again", read_by=old.history.read_by)
    again = save(workspace, train_draft(draft, old.run.settings, old), "again", old)
    assert ("notice" in again.run.corpus.documents) == is_read_again
    assert ("read by version 0.1.0" in obstacle(again)) != is_read_again


@pytest.mark.parametrize(
    ("file", "is_used"), [("v1/lantm", True), ("v2/lantm", False), ("v2/lantm-paper", True)]
)
def test_an_old_project_lists_torch_geometric_only_if_it_ran(file, is_used):
    model = lantm_core.load(STORED / f"{file}.lantm")
    assert ("torch-geometric" in model._project.record.versions) == is_used


def test_all_that_format_2_kept_in_other_places_enters_the_history(tmp_path):
    shutil.unpack_archive(STORED / "v2/workspace.zip", tmp_path)
    folder = tmp_path / "projects" / ("a" * 12)
    with zipfile.ZipFile(STORED / "v2/refit.lantm") as archive:
        archive.extractall(folder)
    [draft] = tmp_path.glob("drafts/*/about.json")
    collection = tmp_path / "drafts/collections" / draft.parent.name
    key = json.loads((folder / "run/corpus/report.json").read_text())["files"][0]["name"]
    years = {"kind": "exclude", "reason": "", "ids": [], "rule": "years", "value": "2001-"}
    topics = [{"kind": "exclude topic", "topic": 3, "reason": "Odd"}, {"kind": "split", "topic": 1}]
    for path, content in {
        folder / ".private/changes.json": {"changes": [years, *topics]},
        folder / "extras/searches.json": {"by_file": {key: {"query": "seas"}}},
        collection / "changes.json": {"changes": [{"kind": "add topic", "name": "A"}]},
        collection / "memory.json": {"values": {"drop-retracted": True}},
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    latest = shutil.copytree(folder / "run/ranking", folder / "extras/screening/ranking-1")
    for path, more in {
        latest / "notes.json": {"marks": {"0": 1}},
        latest.parent / "state.json": {"ranking": latest.name},
    }.items():
        path.write_text(json.dumps(json.loads(path.read_text()) | more))
    workspace = Workspace(tmp_path)
    project = workspace.project(folder.name)
    assert project.run.ranking.marks == {0: 1}
    parent = as_parent(project)
    waiting = [KeepYears(first=2001), ExcludeTopic.of(parent, 3, "Odd"), Split.of(parent, 1)]
    assert waiting_changes(project) == waiting
    assert searches_of(project)[key].query == "seas"
    assert project.history.of(Exclude) == [Exclude(reason="Off topic", ids=("d0", "d1"))]
    assert [(fit.version, fit.documents) for fit in project.history.fits] == [
        ("", 48),
        ("0.1.0", 46),
    ]
    assert "merged 2 topics into 1" in " ".join(chain_methods(Study.of(project)))
    assert waiting_changes(current_draft(workspace)) == [AddTopic(name="A"), DropRetracted()]
