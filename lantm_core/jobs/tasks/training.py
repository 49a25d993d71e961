"""Training, as the app asks for it."""

from typing import ClassVar

from lantm_core.data.progress import Progress, Step
from lantm_core.jobs.task import Task
from lantm_core.pipeline.importing import import_corpus
from lantm_core.pipeline.training import train_run, with_suggested_topics
from lantm_core.project.drafts import add_draft, open_draft
from lantm_core.project.workspace import Workspace
from lantm_core.readers.sample import sample_tables
from lantm_core.run import RunSettings


class TrainTask(Task):
    title: ClassVar[str] = "Training"

    draft: str
    settings: RunSettings

    def run(self, workspace: Workspace, progress: Progress) -> None:
        draft = open_draft(workspace, self.draft)
        run = train_run(draft.corpus.sorted_by_id(), self.settings, progress)
        progress(Step("Saving"))
        workspace.add(run, draft.name)


class SampleTask(Task):
    """The sample corpus, from nothing to topics."""

    title: ClassVar[str] = "Training on the sample"

    def run(self, workspace: Workspace, progress: Progress) -> None:
        progress(Step("Gathering the sample"))
        documents, links = sample_tables()
        corpus = import_corpus([documents], [links], progress=progress)
        draft = add_draft(workspace, corpus, "SciPy's reference manual")
        settings = with_suggested_topics(RunSettings(), corpus)
        TrainTask(draft=draft.id, settings=settings).run(workspace, progress)
