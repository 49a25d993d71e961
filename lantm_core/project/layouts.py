"""Where a project's documents lie on the map. Editing topics never moves them."""

from typing import Literal

from lantm_core.analysis.map.layout import quick_layout
from lantm_core.analysis.memo import remembered
from lantm_core.data.fit import Floats, TopicFit
from lantm_core.project.project import Project

Layout = Literal["umap", "force"]


def map_positions(project: Project) -> Floats:
    """(D, 2): UMAP of θ if it is ready, else the quick layout."""
    if has_layout(project, "umap"):
        return read_layout(project, "umap")
    return _quick_positions(project.run.fit)


def has_layout(project: Project, layout: Layout) -> bool:
    return project.extras.has(f"layout-{layout}")


def read_layout(project: Project, layout: Layout) -> Floats:
    return project.extras.read_arrays(f"layout-{layout}")["positions"]


def save_layout(project: Project, layout: Layout, positions: Floats) -> None:
    project.extras.write_arrays(f"layout-{layout}", {"positions": positions})


@remembered
def _quick_positions(fit: TopicFit) -> Floats:
    return quick_layout(fit.theta)
