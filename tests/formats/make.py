"""Write the files of the current format: python -m tests.formats.make. Old ones never change."""

import shutil
import tempfile
from pathlib import Path

import pandas as pd

import lantm_core as lantm
from lantm_core.core.provenance import SearchRecord
from lantm_core.core.settings.sweep import SweepSettings
from lantm_core.core.topics import Edit
from lantm_core.features.field.thesaurus import Respell
from lantm_core.features.history.searches import Searched
from lantm_core.features.map.layout import quick_layout
from lantm_core.features.map.positions import save_layout
from lantm_core.features.outcome.marks import Marks
from lantm_core.features.screening.stored import changing_review, enter_in_history
from lantm_core.features.steering.refitting import save, train_draft
from lantm_core.features.topics.human_check import answer, next_question
from lantm_core.features.tuning.running import Machines
from lantm_core.features.tuning.sweeps import measure_stability, run_sweep
from lantm_core.project.archive import pack
from lantm_core.project.drafts import add_draft
from lantm_core.project.project import FORMAT_VERSION
from lantm_core.project.workspace import Workspace
from lantm_core.training.fitting import train_run
from lantm_core.training.run import split_options
from tests.support.field import with_details
from tests.support.planted import planted_corpus
from tests.support.steering import adopt_cell

MODELS = ("lantm", "lantm-paper", "na-we-slda", "lda")
NEW = pd.DataFrame({"text": ["oceana oceanb oceanc planeta", "gardena gardenb enginea"]})


def tuned(workspace, project):
    here = Machines(workers=1)
    run_sweep(project, SweepSettings(xi=(0.2, 0.8), topics=(4,)), here)
    adopted = adopt_cell(workspace, project, 0.2, 4)
    workspace.delete(project.id)
    measure_stability(adopted, here)
    save_layout(adopted, "umap", quick_layout(adopted.run.fit.theta))
    return adopted


def write_refit(folder):
    """A supervised project after a refit, with exclusions, a theme and a screening mark."""
    child = lantm.load(folder / "na-we-slda.lantm").refit(exclude={"Off topic": ["d0", "d1"]})
    child.group("Theme", *child.topics["topic"][:2])
    project = child._project
    first, classes = project.run.corpus.documents["id"][0], project.run.fit.predictions.classes
    project.decide(Marks(labels={first: classes[1]}))
    pack(project, folder / "refit.lantm")
    child.topics.to_csv(folder / "refit.topics.csv", index=False)


def write_review(folder, workspace):
    """A workspace whose project has a search, a screening, a respelling and a reader's check."""
    settings = split_options({"topics": 4, "pretokenized": True})[1]
    corpus = with_details(train_run(planted_corpus(48, length=20), settings)).corpus
    draft = add_draft(workspace, corpus, "Read")
    search = SearchRecord(database="Scopus", query="tides", date="2019-06-30")
    draft.decide(Searched(files=("planted.csv",), search=search))
    with changing_review(draft) as review:
        for row in range(46):
            review.add([review.decision(row, row >= 6, "Inland")])
    enter_in_history(draft)
    project = save(workspace, train_draft(draft, settings, None), "Read", None)
    project.decide(Respell(of="author", joined=(("Roy C", "Lee AB"),)))
    for _ in range(3):
        _, asked = next_question(project, 1)
        answer(project, 1, asked.choosing(asked.expected))
    shutil.make_archive(folder / "review", "zip", workspace.folder)


def write(folder, workspace):
    corpus = planted_corpus(documents=48, length=20)
    add_draft(workspace, corpus, "Planted")
    for model in reversed(MODELS):
        options = {"model": model, "topics": 4, "pretokenized": True}
        options |= {"vectors": "none"} if model == "na-we-slda" else {}
        project = workspace.add(train_run(corpus, split_options(options)[1]), model)
        project = tuned(workspace, project) if model == "lantm" else project
        project.add_edit(Edit(action="rename", topics=(3,), name="Named"))
        project.add_edit(Edit(action="merge", topics=(1, 2)))
        pack(project, folder / f"{model}.lantm")
        saved = lantm.load(folder / f"{model}.lantm")
        saved.topics.to_csv(folder / f"{model}.topics.csv", index=False)
        saved.predict(NEW).to_csv(folder / f"{model}.predicted.csv", index=False)
        if model != "lantm":
            workspace.delete(project.id)
    write_refit(folder)
    shutil.make_archive(folder / "workspace", "zip", workspace.folder)


if __name__ == "__main__":
    target = Path(__file__).with_name(f"v{FORMAT_VERSION}")
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        write(target, Workspace(Path(scratch, "models")))
        write_review(target, Workspace(Path(scratch, "review")))
