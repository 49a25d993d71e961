import os
import shutil
import sys
from pathlib import Path

import pytest

from lantm_core.core.settings import ImportSettings, TextSettings
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.sweeps import run_sweep
from lantm_core.ingest.importing import import_corpus
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.project.workspace import Workspace
from lantm_core.training.fitting import train_run
from lantm_core.training.run import RunSettings
from tests.support.browser import Server, Visitor, chromium, chromium_path
from tests.support.encoder import write_encoder
from tests.support.openalex import StandIn, make_works
from tests.support.planted import planted_corpus
from tests.support.reviews import review_corpus, supervised, write_glove

ROOT = Path(__file__).parents[1]

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests themselves run side by side
os.environ.setdefault("NUMBA_NUM_THREADS", "1")  # or Numba would change torch's threads too
os.environ.setdefault("NUMBA_DISABLE_JIT", "1")  # UMAP takes longer to compile than to run here


@pytest.fixture(scope="session")
def real_data():
    """A folder with data/, exports/ and graphs/: other people's files, which we can't ship."""
    if "LANTM_REAL_DATA" not in os.environ:
        pytest.skip("set LANTM_REAL_DATA to a folder of real corpora and exports")
    return Path(os.environ["LANTM_REAL_DATA"])


@pytest.fixture(scope="session")
def run():
    settings = RunSettings(text=TextSettings(pretokenized=True), model=LantmSettings(topics=4))
    return train_run(planted_corpus(), settings)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def project(workspace, run):
    return workspace.add(run, "Planted")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write):
    """Import files given by name and content, adding no links unless asked to."""

    def load(files, links=None, **settings):
        paths = [[write(*file) for file in given.items()] for given in (files, links or {})]
        return import_corpus(*paths, ImportSettings(**({"extra_links": "none"} | settings)))

    return load


@pytest.fixture(scope="session", autouse=True)
def vector_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANTM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def stand_in():
    """No test, and no process that a test starts, can reach the real OpenAlex or a real key."""
    with StandIn() as stand_in, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANTM_OPENALEX_URL", stand_in.url)
        patch.setenv("no_proxy", "127.0.0.1", prepend=",")
        for name in ("OPENALEX_API_KEY", "LANTM_NO_OPENALEX"):
            patch.delenv(name, raising=False)
        yield stand_in


@pytest.fixture
def openalex(stand_in, monkeypatch, tmp_path):
    """The stand-in with works on climate, and no waiting for the rate limit or between tries."""
    stand_in.reset(make_works())
    stand_in.per_second = float("inf")
    monkeypatch.setenv("LANTM_CACHE", str(tmp_path / "cache"))
    for pause in ("_SECONDS_BETWEEN_REQUESTS", "_SECONDS_TO_FIRST_RETRY"):
        monkeypatch.setattr(f"lantm_core.ingest.openalex.client.{pause}", 0)
    return stand_in


@pytest.fixture(scope="session")
def glove(tmp_path_factory):
    return write_glove(tmp_path_factory.mktemp("vectors") / "tiny.txt")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("tiny-encoder"))


@pytest.fixture(scope="session")
def encoded_run(encoder, run):
    """The planted corpus, with the tiny encoder's sentence vectors."""
    model = run.settings.model.changed(meaning=encoder)
    return train_run(run.corpus, run.settings.changed(model=model))


@pytest.fixture(scope="session")
def review_run(glove):
    """Classes, with the last 60 of 300 rows unlabelled, and the tiny vectors."""
    return train_run(review_corpus(unlabelled=60), supervised(vectors=str(glove)))


@pytest.fixture(scope="session")
def stars_run():
    return train_run(review_corpus(stars=True), supervised(task="regress"))


@pytest.fixture(scope="session")
def _finished_sweep(run, tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("swept")).add(run, "Planted")
    grid = SweepSettings(xi=(0, 0.8), topics=(2, 4, 8), seeds=2, stability=True)
    run_sweep(project, grid, Machines(workers=1))
    return project


@pytest.fixture
def swept(_finished_sweep, workspace, run):
    """A project of four planted topics, with a finished sweep."""
    return workspace.add(run, "Planted", extras_from=_finished_sweep)


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as __main__, and a process that is spawned later would run it."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def open_page(workspace, monkeypatch):
    """Run a page of the app on `workspace`, without a browser."""
    from streamlit import config
    from streamlit.testing.v1 import AppTest

    monkeypatch.setenv("LANTM_WORKSPACE", str(workspace.folder))
    config.set_option("server.address", "127.0.0.1")

    def open_page(name, selected_topic=None, selected_document=None, **session_state):
        app = AppTest.from_file(ROOT / "lantm_core/ui/shell.py", default_timeout=90)
        for key, value in session_state.items():
            app.session_state[key] = value
        app.run().switch_page(str(ROOT / f"pages/{name}.py"))
        if selected_topic is not None:
            app.query_params["topic"] = str(selected_topic)
        if selected_document is not None:
            app.query_params["document"] = str(selected_document + 1)
        app.run()
        assert not app.exception
        return app

    return open_page


@pytest.fixture(scope="session")
def program():
    """The path of an installed program. Without it the test is skipped, or in CI fails."""

    def program(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        if path is None:
            stop = pytest.fail if os.environ.get("LANTM_REQUIRE_BROWSER") else pytest.skip
            stop(f"this test needs {name} on PATH")
        return path

    return program


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        reason = "the browser tests need Chromium on PATH, or its path in CHROMIUM"
        (pytest.fail if os.environ.get("LANTM_REQUIRE_BROWSER") else pytest.skip)(reason)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """One warm server for all browser tests. It is shared, so that each gets its own workspace."""
    with Server(tmp_path_factory.mktemp("server"), "--shared") as server:
        yield server


@pytest.fixture
def app(browser, server):
    from lantm_core.project import visitors

    with Visitor(browser, server.url) as visitor:
        key = visitors.new_key()
        visitor.context.add_cookies([{"name": "lantm_key", "value": key, "url": server.url}])
        visitor.workspace = visitors.visitor_workspace(server.workspace, key)
        yield visitor
