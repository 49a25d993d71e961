"""Ask a language model for the topics' names."""

from typing import ClassVar

from pydantic import Field, SecretStr

from lantm_core.core.progress import Progress
from lantm_core.features.topics.language_model import Server, propose_names
from lantm_core.jobs.task import ProjectTask
from lantm_core.project.workspace import Workspace


class NamingTask(ProjectTask):
    title: ClassVar[str] = "Asking the language model"
    lane: ClassVar[str] = "network"

    topics: tuple[int, ...]
    url: str
    model: str
    key: SecretStr = Field(SecretStr(""), exclude=True)

    def run(self, workspace: Workspace, progress: Progress) -> None:
        server = Server(url=self.url, model=self.model, key=self.key)
        propose_names(workspace.project(self.project), server, self.topics, progress)
