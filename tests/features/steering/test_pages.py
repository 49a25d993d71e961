"""The loop in the app. Jobs are run in place."""

from dataclasses import replace
from html import escape

import pytest

from lantm_core.core.progress import silent
from lantm_core.core.topics import Edit
from lantm_core.features.history.reproduction import reproduction
from lantm_core.features.steering.changes import (
    NO_NOTICES,
    AddTopic,
    DropWords,
    Exclude,
    ExcludeTopic,
    JoinWords,
    KeepYears,
    Split,
)
from lantm_core.features.steering.plan import as_parent, ask, waiting_changes
from lantm_core.features.steering.tasks import RefitTask
from lantm_core.project.drafts import add_draft
from tests.support.hostile import HOSTILE_TITLE
from tests.support.manuscripts import methods_of
from tests.support.steering import adopt_cell


@pytest.fixture(autouse=True)
def jobs_in_place(monkeypatch, workspace):
    monkeypatch.setattr("lantm_core.ui.jobs.start", lambda task: task.run(workspace, silent))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def press(app, label):
    labelled(app.button, label).click().run()
    assert not app.exception


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


def on_tab(open_page, project, tab):
    project.memory.update({"topics-view": "Refit", "refit-tab": tab})
    return open_page("topics")


def refitted(workspace, project, *changes):
    ask(project, *changes)
    RefitTask(project=project.id).run(workspace, silent)
    return workspace.current()


def test_changes_are_collected_taken_back_and_made(open_page, workspace, project):
    project.add_edit(Edit(action="rename", topics=(2,), name="<b>Mine</b>"))
    app = on_tab(open_page, project, "Exclude")
    assert escape(NO_NOTICES) in html(app)
    labelled(app.selectbox, "Topic").set_value(4).run()
    preview = app.dataframe[0].value
    assert len(preview) == len(project.topics.rows(4))
    assert preview["In this topic"].is_monotonic_increasing
    press(app, "Exclude the topic")
    labelled(app.text_area, "One on each").set_value("nothing").run()
    press(app, "Exclude the list")
    assert "Nothing in the list matches" in html(app)
    labelled(app.text_area, "One on each").set_value("https://doi.org/10.1000/D7\nd8\nd999").run()
    press(app, "Exclude the list")
    assert "1 of the entries in the list match no document" in html(app)
    labelled(app.slider, "Years").set_value((2001, 2019)).run()
    press(app, "Exclude the 8 of other years")
    press(on_tab(open_page, project, "Split"), "Split it so")
    app = on_tab(open_page, project, "Words")
    labelled(app.text_input, "Count these").set_value("oceanb, oceanc")
    labelled(app.text_input, "as this").set_value("oceana").run()
    press(app, "Join them")
    kinds = [ExcludeTopic, Exclude, KeepYears, Split, JoinWords]
    assert list(map(type, waiting_changes(project))) == kinds

    [button for button in app.button if button.label == "Take back"][3].click().run()
    press(app, "Refit")
    child = workspace.current()
    assert (child.name, len(child.topics), waiting_changes(project)) == ("Planted", 3, [])
    assert "oceanb" not in child.run.vocabulary.words
    assert len(workspace.project(project.id).run.corpus) == 160
    shown = html(on_tab(open_page, child, "What moved"))
    assert "1 excluded and 3 as before" in shown
    assert "&lt;b&gt;Mine" in shown

    app = on_tab(open_page, child, "Excluded so far")
    labelled(app.selectbox, "Reason").set_value("Published before 2001").run()
    press(app, "Bring back 8")
    press(app, "Refit")
    assert len(workspace.current().run.corpus) == len(child.run.corpus) + 8


def test_a_topic_that_the_collection_lacks_is_not_added(open_page, project):
    app = on_tab(open_page, project, "Add a topic")
    labelled(app.text_input, "Name").set_value("Fruit")
    labelled(app.text_input, "A few words").set_value("banana").run()
    press(app, "Add the topic")
    assert html(app).count("support the topic “Fruit”") == 1
    assert not waiting_changes(project)


def test_a_document_is_excluded_from_its_page_and_spared_again(open_page, project):
    app, id = open_page("document", selected_document=7), project.run.corpus.documents["id"][7]
    press(app, "Exclude 1 document")
    assert waiting_changes(project) == [Exclude(reason="Off topic", ids=(id,))]
    press(app, "Don't exclude")
    assert not waiting_changes(project)


def test_a_change_to_a_topic_that_was_merged_away_can_be_taken_back(open_page, project):
    ask(project, Split.of(as_parent(project), 2), DropWords(words=(HOSTILE_TITLE,)))
    project.add_edit(Edit(action="merge", topics=(1, 2)))
    app = on_tab(open_page, project, "Exclude")
    assert "Topic 2 has been merged" in html(app)
    assert HOSTILE_TITLE not in html(app)
    press(app, "Take back")
    press(app, "Refit")


def test_training_again_keeps_the_exclusions_and_the_names(open_page, workspace, project):
    project.add_edit(Edit(action="rename", topics=(1,), name="Mine"))
    child = refitted(workspace, project, ExcludeTopic.of(as_parent(project), 4, "Noise"))
    app = open_page("train")
    press(app, "Train again")
    labelled(app.number_input, "Seed").set_value(5).run()
    press(app, "Train")
    again = workspace.current()
    assert again.id != child.id
    assert len(again.run.corpus) == len(child.run.corpus) < len(again.full_corpus)
    mine = [set(one.topics.rows(one.topics.names.index("Mine") + 1)) for one in (child, again)]
    assert mine[0] == mine[1]
    assert len(again.history.fits) == 3
    assert "--exclude-by-model 'Noise" in reproduction(again)


def test_a_tuned_setting_keeps_the_names_of_the_topics_that_it_has(workspace, project):
    project.add_edit(*(Edit(action="rename", topics=(n,), name=f"N{n}") for n in range(1, 5)))
    adopted = adopt_cell(workspace, project, 0.3, 4)
    words = [
        {name: own[0][:-1] for name, own in zip(p.topics.names, p.topics.words, strict=True)}
        for p in (project, adopted)
    ]
    assert words[0] == words[1]


def test_one_click_excludes_retractions_from_a_first_fit(open_page, workspace, run):
    marks = ["retracted paper", "erratum", "erratum"] + [""] * 157
    add_draft(
        workspace, replace(run.corpus, documents=run.corpus.documents.assign(notice=marks)), "A"
    )
    app = open_page("data")
    assert "1 retracted paper, 2 errata" in html(app)
    press(app, "Exclude them")
    app = open_page("train")
    labelled(app.number_input, "Number of topics").set_value(3)
    labelled(app.text_input, "Name of the topic").set_value("Seas")
    labelled(app.text_input, "A few words").set_value("oceana, oceanb").run()
    press(app, "Add the topic")
    press(app, "Train")
    made = workspace.current()
    assert (len(made.run.corpus), len(made.topics)) == (157, 4)
    assert made.topics.words[made.topics.names.index("Seas")][0].startswith("ocean")
    assert made.history.of(AddTopic) == [AddTopic(name="Seas", words=("oceana", "oceanb"))]
    assert "--topics 3" in reproduction(made)
    child = refitted(workspace, made, Split.of(as_parent(made), 1))
    assert "(Erratum: 2; Retracted paper: 1). This left 157 documents" in methods_of(child)
    assert "--drop-retracted --add-topic 'Seas: oceana, oceanb'" in reproduction(made)


def test_a_refit_that_would_lose_a_name_asks_first(open_page, workspace, project):
    project.add_edit(Edit(action="rename", topics=(4,), name="Mine"))
    ask(project, Exclude(reason="Off topic", ids=as_parent(project).ids(4)))
    app = on_tab(open_page, project, "Exclude")
    press(app, "Refit")
    assert (len(workspace.projects()), "“Mine”, is not found again" in html(app)) == (1, True)
    press(app, "Cancel")
    press(app, "Refit")
    press(app, "Go on without")
    assert len(workspace.projects()) == 2
    assert "“Mine”" in workspace.current().history.fits[-1].lost[0]


def test_an_earlier_fit_offers_the_exclusions_that_came_later(open_page, workspace, project):
    later = Exclude(reason="Off topic", ids=("d1",))
    refitted(workspace, project, later, Split.of(as_parent(project), 1))
    workspace.open(project)
    app = on_tab(open_page, project, "Exclude")
    press(app, "Take them over")
    assert waiting_changes(project) == [later]
    assert "Take them over" not in [button.label for button in app.button]


def test_a_blank_name_is_refused_in_its_form_and_fits_stand_together(open_page, workspace, project):
    refitted(workspace, project, Exclude(reason="Off topic", ids=("d1",)))
    workspace.add(project.run, "Other")
    assert [len(study) for study in workspace.studies()] == [1, 2]
    app = open_page("projects")
    app.text_input[1].set_value(" ")
    [button for button in app.button if button.label == "Save"][1].click().run()
    assert ("needs a name" in html(app), [b.label for b in app.button].count("Open")) == (True, 3)
    app.text_input[1].set_value("Both")
    [button for button in app.button if button.label == "Save"][1].click().run()
    assert [one.name for one in workspace.projects()] == ["Other", "Both", "Both"]
