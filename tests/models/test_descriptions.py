"""A model is added in one place: its own package, and the list in `lantm_core.models`."""

import ast
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import lantm_core
from lantm_core import models
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.features.history.reproduction import reproduction
from lantm_core.features.train.tasks import TrainTask
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.sweeps import project_sweep, run_sweep
from lantm_core.project.archive import opened
from lantm_core.project.drafts import add_draft
from lantm_core.ui import jobs
from tests.support.planted import planted_corpus, write_planted
from tests.support.toy import TOY, ToySettings

ROOT = Path(__file__).parents[2]


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setitem(models.MODELS, TOY.name, TOY)


def test_a_listed_model_is_trained_saved_opened_swept_and_reported(toy, tmp_path):
    documents, _ = write_planted(tmp_path, documents=60)
    # The flags are made as the command's file is read, so it is read again.
    train = runpy.run_path(ROOT / "lantm_core/features/train/command.py")["command"]
    flags = [
        "--model",
        "toy",
        "--smoothing",
        "0.5",
        "--topics",
        "4",
        "--out",
        str(tmp_path / "out"),
    ]
    result = CliRunner().invoke(train, [str(documents), *flags], catch_exceptions=False)
    assert result.exit_code == 0

    loaded = lantm_core.load(tmp_path / "out/project.lantm")
    trained = pd.read_csv(tmp_path / "out/document_topics.csv")["main_topic"]
    assert trained.nunique() == 4
    assert loaded.predict(documents)["main_topic"].tolist() == trained.tolist()
    loaded.report(tmp_path / "report.html")
    assert "We smoothed clusters by 0.5" in (tmp_path / "report.html").read_text("utf-8")
    with opened(tmp_path / "out") as project:
        assert project.run.settings.model == ToySettings(topics=4, smoothing=0.5)
        assert project.summary.endswith("K = 4 · TOY")
        assert "--model toy --topics 4 --seed 0 --smoothing 0.5" in reproduction(project)
        run_sweep(project, SweepSettings(topics=(2, 4)), Machines(workers=1))
        assert project_sweep(project).fits["topics"].tolist() == [2, 4]


def test_the_train_page_offers_a_listed_model(toy, workspace, open_page, monkeypatch):
    started = []
    monkeypatch.setattr(jobs, "start", started.append)
    add_draft(workspace, planted_corpus(documents=60), "Planted")
    app = open_page("train")
    next(box for box in app.selectbox if box.label == "Model").set_value("toy").run()
    next(box for box in app.number_input if box.key.startswith("train-smoothing")).set_value(0.5)
    next(button for button in app.button if button.label == "Train").click().run()
    sent = TrainTask.model_validate_json(started[0].model_dump_json())
    assert sent.settings.model == ToySettings(topics=5, smoothing=0.5)


def test_reading_the_descriptions_imports_no_slow_library():
    code = "import sys, lantm_core.models; sys.exit(bool({'torch', 'pandas'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


EVERY = [*models.MODELS.values(), *models.BASELINES.values()]
PACKAGES = {model.code.rpartition(".")[0] for model in EVERY}
# The default model's name is also that of the product, its command and its files.
NAMES = {word for m in EVERY for word in (m.name, m.title)} - {"lantm", "LANTM"}
ROLES = ("DEFAULT", "QUICKEST")  # the list of models says which one plays each
_NAME = re.compile(rf"(?<![\w-])({'|'.join(NAMES)})(?![\w-])")


def mentions(source):
    """The lines that import from a model's package, spell a model's name or compare one."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return sorted({node.lineno for node in nodes if node not in docstrings and _names_one(node)})


def _names_one(node):
    match node:
        case ast.Import(names=names):
            return any(alias.name.startswith(tuple(PACKAGES)) for alias in names)
        case ast.ImportFrom(module=module, names=names):
            return any(_is_particular(f"{module}.{alias.name}") for alias in names)
        case ast.Attribute(value=ast.Name(id="models"), attr=name):
            return _is_particular(f"lantm_core.models.{name}")
        case ast.Constant(value=str(text)):
            return bool(_NAME.search(text))
        case ast.Compare():
            return any(getattr(part, "value", None) == "lantm" for part in ast.walk(node))
    return False


def _is_particular(path):
    package, _, name = path.rpartition(".")
    is_description = package == "lantm_core.models" and getattr(models, name, None) in EVERY
    return path.startswith(tuple(PACKAGES)) or (is_description and name not in ROLES)


@pytest.mark.parametrize(
    "line",
    [
        "from lantm_core.models.lantm.settings import LantmSettings",
        "from lantm_core.models import slda",
        "from lantm_core.models import LDA",
        "same = model is models.LANTM_PAPER",
        "same = settings.model in ('lantm', 'other')",
        "costs = {'na-we-slda': 15}",
    ],
)
def test_a_mention_of_a_model_is_found(line):
    assert mentions(line) == [1]


def test_nothing_else_names_a_model():
    allowed = (*PACKAGES, "lantm_core.models.__init__", "lantm_core.project.migrations")
    paths = [
        p.relative_to(ROOT) for top in ("lantm_core", "pages") for p in ROOT.glob(f"{top}/**/*.py")
    ]
    assert not [
        f"{path}:{line}"
        for path in paths
        if not ".".join(path.parts).startswith(allowed)
        for line in mentions((ROOT / path).read_text("utf-8"))
    ]
