import pytest

from lantm_core.core.progress import silent
from lantm_core.features.topics.language_model import proposals
from lantm_core.ui import jobs, session
from tests.support.chat import chat_server, naming

MARKUP = "![](x.png) <i>Reefs"


@pytest.fixture
def names_page(project, workspace, open_page, monkeypatch):
    """Opens the Names view, on which a job runs at once."""
    monkeypatch.setattr(jobs, "start", lambda task: task.run(workspace, silent))
    project.memory.update({"topics-view": "Names"})
    return lambda: open_page("topics")


@pytest.fixture
def model():
    with chat_server(lambda request: naming(f"{MARKUP} {len(requests)}")) as (url, requests):
        yield url, requests


def labelled(controls, start):
    return next(control for control in controls if control.label.startswith(start))


def test_a_proposal_is_edited_and_accepted_and_the_key_is_not_kept(
    names_page, model, project, workspace
):
    (url, requests), app = model, names_page()
    assert not app.text_input
    labelled(app.toggle, "Ask my own").set_value(True).run()
    for label, text in {"Address": url, "Model": "tiny"}.items():
        labelled(app.text_input, label).set_value(text).run()
    labelled(app.text_input, "Key").set_value("sk-7Hq2")
    assert not requests
    labelled(app.button, "Ask for").click().run()
    assert {request["key"] for request in requests} == {"Bearer sk-7Hq2"}
    assert not any(MARKUP in markdown.value for markdown in app.markdown)

    labelled(app.text_input, "Name for topic 2").set_value("Mine").run()
    app = names_page()
    app.button(key="Discard-proposal-3").click().run()
    labelled(app.button, "Accept all").click().run()
    topics = workspace.project(project.id).topics
    assert (topics.names[:2], topics.named_by[:2]) == ((f"{MARKUP} 1", "Mine"), ("tiny", "tiny"))
    assert MARKUP not in topics.names[2]
    assert not proposals(project)
    app.button(key="undo-edit").click().run()
    assert {n: one.name for n, one in proposals(project).items()}[2] == "Mine"
    assert list(proposals(project)) == [1, 2, 4]
    files = (path for path in workspace.folder.rglob("*") if path.is_file())
    assert not any(b"sk-7Hq2" in path.read_bytes() for path in files)


def test_the_owners_key_goes_to_no_other_address(names_page, model, project, monkeypatch):
    (url, requests), owners = model, {"URL": model[0] + "/own", "MODEL": "tiny", "KEY": "sk-own"}
    for name, value in owners.items():
        monkeypatch.setenv(f"LANTM_LLM_{name}", value)
    project.memory.update({"ask-model": True})
    app = labelled(names_page().text_input, "Address").set_value(url).run()
    labelled(app.button, "Ask for").click().run()
    assert {request["key"] for request in requests} == {None}


def test_a_visitor_of_a_shared_server_reaches_the_owners_model_alone(
    names_page, model, project, workspace, monkeypatch
):
    url, requests = model
    monkeypatch.setattr(session, "workspace", lambda: workspace)
    monkeypatch.setattr(session, "is_shared", lambda: True)
    project.memory.update({"ask-model": True})
    workspace.memory.update({"model-address": f"{url}/theirs", "model-name": "theirs"})
    assert not names_page().toggle

    monkeypatch.setenv("LANTM_LLM_URL", url)
    monkeypatch.setenv("LANTM_LLM_MODEL", "owners")
    app = names_page()
    assert not app.text_input
    labelled(app.button, "Ask for").click().run()
    assert {(r["path"], r["model"]) for r in requests} == {("/v1/chat/completions", "owners")}
