"""Work that is done while the user reads a page, so that the next one answers at once."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import streamlit as st

from lantm_core.core.errors import LantmError
from lantm_core.project.drafts import current_draft
from lantm_core.project.project import Project
from lantm_core.ui import navigation, session
from lantm_core.ui.server import dispatcher

# The browser takes a second over these, and Streamlit would fetch each only at its first use.
_SCRIPTS = ("PlotlyChart", "DataFrame")
_LOAD = """
export default ({ data }) => {
  for (const script of data) setTimeout(() => import(new URL(script, location.href)), 1000);
};
"""


def work_ahead(project: Project | None) -> None:
    st.components.v2.component("ahead", js=_LOAD)(key="ahead", data=_script_addresses())
    offer = dispatcher().offer_chores
    if project:
        offer("lantm_core.features.field.ahead:of_project", project.folder)
    with suppress(LantmError):  # the pages that need the draft say what is wrong with it
        if draft := current_draft(session.workspace()):
            offer("lantm_core.features.field.ahead:of_draft", draft.store.folder)
    navigation.preload("field")
    for library in ("networkx", "scipy.optimize"):  # which The field imports on first use
        import_module(library)


@cache
def _script_addresses() -> list[str]:
    served = Path(st.__file__).with_name("static")
    files = (file for name in _SCRIPTS for file in served.glob(f"static/js/{name}.*.js"))
    return [file.relative_to(served).as_posix() for file in files]
