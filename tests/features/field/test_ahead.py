from contextlib import closing

import pytest

from lantm_core.features.field import ahead, names
from lantm_core.features.field.counts import leaders
from lantm_core.features.field.study import field_in
from lantm_core.features.field.thesaurus import Respell
from lantm_core.jobs.process import WorkerProcess
from lantm_core.project.drafts import add_draft
from lantm_core.results.result import Study
from tests.support.browser import wait_until
from tests.support.field import made_up_papers, with_details, wos_export


def all_leaders(study):
    return {kind: leaders(field_in(study), kind).to_dict() for kind in names.KINDS}


@pytest.fixture
def draft(load, workspace):
    return add_draft(workspace, load({"papers.txt": wos_export(made_up_papers(60))}), "Papers")


def test_names_that_a_worker_found_are_those_that_a_page_would(draft, monkeypatch):
    expected = all_leaders(Study(draft.corpus))
    kept = draft.private.sub("names")
    with closing(WorkerProcess("background", lambda *_: None)) as worker:
        worker.give_chores(f"{ahead.__name__}:of_draft", draft.store.folder)
        wait_until(lambda: all(kept.sub(kind).names() for kind in names.KINDS))
    monkeypatch.setattr(names, "_found", None)
    assert all_leaders(Study(draft.corpus, draft)) == expected


def test_stored_names_follow_new_synonyms_and_joins(workspace, run):
    draft = add_draft(workspace, with_details(run).corpus, "Planted")
    before = all_leaders(Study(draft.corpus, draft))
    draft.memory.update({"text-synonyms": "tides = orbits"})
    draft.decide(Respell(of="author", joined=(("Roy C", "Lee AB"),)))
    after = all_leaders(Study(draft.corpus, draft))
    for kind in ("keyword", "author"):
        assert len(after[kind]["name"]) == len(before[kind]["name"]) - 1


def test_damaged_names_are_found_again(draft):
    for chore in ahead.of_draft(draft.store.folder):
        chore()
    files = list(draft.private.folder.rglob("*.parquet"))
    assert len(files) == len(names.KINDS)
    for file in files:
        file.write_bytes(file.read_bytes()[:50])
    assert all_leaders(Study(draft.corpus, draft)) == all_leaders(Study(draft.corpus))
