import pytest

from lantm_core.core.errors import LantmError
from lantm_core.core.progress import silent
from lantm_core.features.new_documents.tasks import PredictionTask
from lantm_core.jobs.job import Job
from lantm_core.project.uploads import Uploads
from lantm_core.ui import jobs
from tests.support.explored import html


@pytest.fixture(autouse=True)
def chosen_view(project):
    project.memory.update({"topics-view": "New documents"})


def test_a_pasted_text_is_placed_and_a_failed_upload_leaves_no_old_result(
    open_page, workspace, project, monkeypatch
):
    PredictionTask(project=project.id, text="oceana oceanb oceanc").run(workspace, silent)
    page = open_page("topics")
    assert html(page).count("data-document") == 10
    assert (len(page.get("plotly_chart")), len(page.get("download_button"))) == (1, 3)

    Uploads(project).add("numbers.csv", b"a,b\n1,2\n3,4\n")
    with pytest.raises(LantmError) as refusal:
        PredictionTask(project=project.id, files=("numbers.csv",)).run(workspace, silent)
    failed = Job(kind="", title="", task={}, state="failed", error=str(refusal.value))
    monkeypatch.setattr(jobs, "latest", lambda *task, **fields: failed)
    text = " ".join(element.proto.body for element in page.run().main.get("html"))
    assert "numbers.csv" in text and "abstract" in text
    assert "data-document" not in text and not page.get("download_button")
    assert "on the Data page" not in text and "Choose" not in text


def test_a_text_with_too_little_evidence_shows_only_why(open_page, workspace, project):
    PredictionTask(project=project.id, text="stained glass").run(workspace, silent)
    text = html(open_page("topics"))
    assert "lantm-warning" in text
    assert "share-bars" not in text and "data-document" not in text
