"""The documents that the user has marked since training, and the ranking learned from them."""

from dataclasses import replace
from uuid import uuid4

from pydantic import BaseModel, Field

from lantm_core.data.ranking import Ranking
from lantm_core.project.project import Project
from lantm_core.project.ranking_files import read_ranking, write_ranking
from lantm_core.project.store import Store
from lantm_core.run import Run


class _Screening(BaseModel):
    marks: dict[int, int] = {}  # the class of each marked row
    ranking: str = Field("", pattern=r"^[\w-]*$")  # the latest one's folder; else the run's own


def marks(project: Project) -> dict[int, int]:
    return _screening(project).marks


def mark(project: Project, row: int, choice: int | None) -> None:
    """`choice` is an index into the classes. None takes the mark away."""
    with project.extras.lock():
        screening = _screening(project)
        screening.marks.pop(row, None)
        screening.marks |= {} if choice is None else {row: choice}
        _store(project).write_json("state", screening)


def screened_run(project: Project) -> Run:
    """The project's run, with the latest ranking in place of the training's."""
    if not _screening(project).ranking:
        return project.run
    with project.extras.lock():
        latest = _store(project).sub(_screening(project).ranking)
        return replace(project.run, ranking=read_ranking(latest, len(project.run.corpus)))


def save_ranking(project: Project, ranking: Ranking) -> None:
    """The earlier one stays whole until this one is."""
    store, name = _store(project), f"ranking-{uuid4().hex[:12]}"
    with project.extras.lock():
        write_ranking(store.sub(name), ranking)
        store.write_json("state", _screening(project).model_copy(update={"ranking": name}))
        for old in set(store.names("ranking-")) - {name}:
            store.remove(old)


def _screening(project: Project) -> _Screening:
    store = _store(project)
    return store.read_json("state", _Screening) if store.has("state") else _Screening()


def _store(project: Project) -> Store:
    return project.extras.sub("screening")
