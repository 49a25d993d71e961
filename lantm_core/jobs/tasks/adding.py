"""Taking missed papers into a collection, and finding its topics again."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from lantm_core.data.progress import Progress, Step
from lantm_core.errors import LantmError
from lantm_core.jobs.task import ProjectTask
from lantm_core.jobs.tasks.openalex import OpenAlexTask, connect
from lantm_core.pipeline.cited_works import add_documents, write_cited_works
from lantm_core.pipeline.training import train_run
from lantm_core.project.cited_works import added_files, save_added_files, with_titles
from lantm_core.project.workspace import Workspace


class AddWorksTask(OpenAlexTask, ProjectTask):
    """Make a new project, with the same settings. works: rows of this one's outside works."""

    title: ClassVar[str] = "Adding works"
    lane: ClassVar[str] = "compute"

    works: tuple[int, ...]

    def run(self, workspace: Workspace, progress: Progress) -> None:
        parent = workspace.project(self.project)
        corpus, file = with_titles(parent), BytesIO()
        works = corpus.outside_works.iloc[list(self.works)]
        with connect(workspace, self.key) as client:
            found = write_cited_works(client, corpus, works, file, progress)
        if not found:
            raise LantmError(
                "OpenAlex doesn't know these works, or the collection has them already. Choose "
                "others, or export them from a database and add that file on the Data page."
            )
        name = f"cited works {1 + sum(bool(one.cited_works) for one in corpus.report.files)}.jsonl"
        with TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(file.getvalue())
            enlarged = add_documents(corpus, [path], progress)
        added = len(enlarged) - len(corpus)
        if added < len(works):
            enlarged.report.warnings.append(
                f"Of the {len(works):,} cited works that were chosen, {added:,} were added. "
                "OpenAlex doesn't know the others, or the collection had them already."
            )
        run = train_run(enlarged.sorted_by_id(), parent.run.settings, progress, parent.run)
        progress(Step("Saving"))
        project = workspace.add(run, f"{parent.name} + {added:,} cited")
        save_added_files(project, added_files(parent) | {name: file.getvalue().decode()})
