"""What the user typed or chose belongs to its collection or project, and lives on disk."""

import ast
import io
import re
import zipfile
from pathlib import Path

import pytest

import lantm_core
from lantm_core.core.errors import LantmError
from lantm_core.core.progress import silent
from lantm_core.core.settings import TextSettings
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.core.settings.typed import numbers
from lantm_core.core.topics import Edit, describe_edits
from lantm_core.features.data.tasks import ImportTask
from lantm_core.features.train.tasks import TrainTask
from lantm_core.features.tuning.tasks import SweepTask
from lantm_core.jobs.dispatcher import Dispatcher
from lantm_core.jobs.job import Job
from lantm_core.project.archive import file_name, packed
from lantm_core.project.drafts import add_draft, current_draft
from lantm_core.project.project import Project
from lantm_core.project.uploads import Uploads
from lantm_core.training.fitting import train_run
from lantm_core.training.run import RunSettings
from lantm_core.ui.widgets import FLAGS, naming_controls
from tests.support.explored import labelled, text_of


def imported(workspace):
    ImportTask(revision=Uploads(workspace).request.revision).run(workspace, silent)
    return current_draft(workspace)


def test_an_older_tab_shows_a_newer_change_and_never_undoes_it(open_page, workspace, run):
    draft = add_draft(workspace, run.corpus, "Planted")
    older, newer = open_page("train"), open_page("train")
    labelled(newer.number_input, "Number of topics").set_value(7).run()
    labelled(older.slider, "How much").set_value(0.3).run()
    assert labelled(older.number_input, "Number of topics").value == 7
    assert draft.memory.values == {"train-topics": 7, "train-xi": 0.3}

    assert labelled(open_page("train").slider, "How much").value == 0.3  # a refresh
    add_draft(workspace, run.corpus, "Another")
    assert labelled(older.run().slider, "How much").value == 0.8


def test_a_change_is_saved_although_its_page_is_left_in_the_same_run(open_page, workspace, run):
    draft = add_draft(workspace, run.corpus, "Planted")
    draft.memory.update({"data-tab": "Vocabulary"})
    page = open_page("data")
    labelled(page.text_input, "Extra stop words").set_value("oceanf; one two three")
    labelled(page.button, "Continue to Train").click().run()
    assert draft.text_options == {"stop_words": ("oceanf", "one two three")}


def test_training_again_starts_from_the_projects_settings(open_page, workspace, run):
    settings = run.settings.changed(text=TextSettings(stop_words=("oceanf",)))
    workspace.add(train_run(run.corpus, settings), "Planted")
    page = labelled(open_page("train").button, "Train again").click().run()
    assert current_draft(workspace).text_options == {"stop_words": ("oceanf",)}
    assert labelled(page.number_input, "Number of topics").value == 4


def test_train_shows_only_its_own_collections_result(open_page, workspace, project, run):
    task = TrainTask(draft=add_draft(workspace, run.corpus, "One").id, settings=RunSettings())
    fields = {"kind": task.kind(), "title": task.title, "task": task.model_dump(mode="json")}
    Job(**fields, state="done", project=project.id).save(workspace)
    page = open_page("train")
    assert "Found 4 topics" in text_of(page)

    add_draft(workspace, run.corpus, "Two")
    Uploads(workspace).add("late.csv", b"text\nwords\n")
    assert "Found 4 topics" not in text_of(page.run())
    assert "not yet imported: late.csv" in text_of(page)


def test_a_wrong_file_leaves_the_sample_and_so_does_removing_it(open_page, workspace, run):
    sample = add_draft(workspace, run.corpus, "Sample")
    Uploads(workspace).add("empty.csv", b"")
    assert imported(workspace) == sample
    page = open_page("data")
    assert "empty.csv can&#x27;t be read" in text_of(page)
    labelled(page.button, "Remove").click().run()
    assert current_draft(workspace) == sample
    labelled(page.button, "Clear this page").click().run()
    assert current_draft(workspace) is None


def test_a_choice_of_column_goes_with_the_file_that_it_was_about(workspace):
    uploads = Uploads(workspace)
    uploads.add("a.csv", b"id,text\n1,one\n")
    uploads.add("b.csv", b"id,text,story,year\n2,two,long,2001\n")
    imported(workspace)
    uploads.choose(text_column="story", year_column="", id_column="")
    uploads.remove(["b.csv"])
    assert uploads.request.settings.chosen_columns == {"id": ""}


def test_an_upload_keeps_any_name_that_a_disk_can_hold(workspace):
    uploads, long = Uploads(workspace), "Scopus export, " + "bibliometric analysis " * 9 + ".csv"
    for name in (long, "語" * 200 + ".csv"):
        uploads.add(name, b"id,text\n1,one\n")
    assert uploads.request.names == [long, "語" * 83 + ".csv"]


def test_what_was_typed_stays_out_of_the_projects_file(project):
    project.memory.update({"document-query": "private"})
    assert not any(
        "memory" in name for name in zipfile.ZipFile(io.BytesIO(packed(project))).namelist()
    )
    project.rename("Cells / genes: 2024")
    assert file_name(project) == "Cells-genes-2024-K4.lantm"


def test_a_deleted_project_is_neither_exported_nor_written_again(workspace, project):
    workspace.delete(project.id)
    for act in (lambda: packed(project), project.extras.sub("sweeps").lock, project.undo_edit):
        with pytest.raises(LantmError, match="no longer exists"):
            act()
    with pytest.raises(LantmError, match="no longer exists"):
        project.extras.sub("sweeps").write_arrays("fit", {})
    assert not project.folder.exists()


def test_deleting_a_project_cancels_its_sweep_alone(open_page, workspace, run, monkeypatch):
    spared, deleted = workspace.add(run, "Spared"), workspace.add(run, "Deleted")
    sweeps = [
        Job(kind=SweepTask.kind(), title="Sweep", task={"project": project.id}, state="running")
        for project in (spared, deleted)
    ]
    cancelled = []
    monkeypatch.setattr(Dispatcher, "jobs", lambda *_: sweeps)
    monkeypatch.setattr(Dispatcher, "cancel", lambda _, place, id: cancelled.append(id))
    open_page("projects").button(key=f"confirm-{deleted.id}").click().run()
    assert cancelled == [sweeps[1].id]
    assert not deleted.folder.exists()


def test_undo_and_redo_name_their_step_and_outlive_the_tab(project):
    names = [Edit(action="rename", topics=(number,), name="A") for number in (1, 2, 3, 4)]
    merge = Edit(action="merge", topics=(3, 2))
    project.add_edit(*names)
    project.add_edit(merge)
    assert describe_edits(project.undoable) == "merging topics 2 and 3"
    project.undo_edit()
    project.undo_edit()
    again = Project(project.folder)
    assert (again.edits, describe_edits(again.redoable)) == ((), "renaming 4 topics")
    again.redo_edit()
    assert (again.edits, again.redoable) == (tuple(names), (merge,))
    again.add_edit(Edit(action="hide", topics=(1,)))
    assert again.redoable == ()


def test_undo_in_an_older_tab_spares_an_edit_that_it_does_not_name(open_page, project):
    project.add_edit(Edit(action="hide", topics=(4,)))
    page = open_page("topics")
    project.add_edit(Edit(action="rename", topics=(1,), name="Oceans"))
    assert "another tab" in text_of(labelled(page.button, "Undo hiding topic 4").click().run())
    assert len(project.edits) == 2


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("0,1", "0.1"),
        ("0,1; 0,55;1", "0.1 0.55 1"),
        ("0,1, 0,5", "0.1 0.5"),
        ("0, 1", "0 1"),
        ("0,0.5,1", "0 0.5 1"),
    ],
)
def test_weights_may_have_decimal_commas(typed, read):
    assert numbers(typed, are_whole=False) == read.split()
    assert numbers("5,10", are_whole=True) == ["5", "10"]


def test_a_message_names_the_flag_and_the_app_names_the_control():
    message = "Choose another (--text-column 'story'), or use fewer (--workers)."
    assert naming_controls(message) == (
        "Choose another ('story' for “Text column” on the Data page), or use fewer."
    )
    with pytest.raises(LantmError, match=r"\(--min-documents\) can't be 0") as refusal:
        TextSettings.checked(min_documents=0)
    assert naming_controls(str(refusal.value)).startswith("Fewest documents can't be 0: it must")
    with pytest.raises(LantmError, match="--topics") as refusal:
        SweepSettings.checked(topics=[1])
    assert naming_controls(str(refusal.value)).startswith("Numbers of topics (K) can't be 1")


def test_no_message_has_a_flag_that_the_app_would_show():
    root, strays = Path(lantm_core.__file__).parent, []
    commands_only = ("cli/", "features/history/reproduction.py", "ui/server.py")
    for path in root.rglob("*.py"):
        name = path.relative_to(root).as_posix()
        if name.startswith(commands_only) or name.endswith("command.py"):
            continue
        tree = ast.parse(path.read_text("utf-8"))
        parts = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
        skipped = {inner for node in parts for inner in ast.walk(node) if inner is not node}
        skipped |= {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for node in set(ast.walk(tree)) - skipped:
            if isinstance(node, ast.JoinedStr | ast.Constant):
                pieces = getattr(node, "values", [node])
                text = "".join(str(p.value) if isinstance(p, ast.Constant) else "x" for p in pieces)
                shown = re.sub("`.*?`|<code>.*?</code>", "", FLAGS.sub("", text))
                if re.search(r"\w,? \(?--[a-z]", shown):
                    strays.append(f"{path.name}: {text}")
    assert not strays
