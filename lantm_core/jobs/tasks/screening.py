"""Rank again, with what the user has marked."""

from typing import ClassVar

from lantm_core.data.progress import Progress, Step
from lantm_core.jobs.task import ProjectTask
from lantm_core.pipeline.ranking import ranking_with_marks
from lantm_core.project.screening import marks, save_ranking
from lantm_core.project.workspace import Workspace


class RankTask(ProjectTask):
    title: ClassVar[str] = "Ranking again"

    def run(self, workspace: Workspace, progress: Progress) -> None:
        progress(Step("Learning from your marks"))
        project = workspace.project(self.project)
        save_ranking(project, ranking_with_marks(project.run, marks(project)))
