import json
import re
import shlex
from dataclasses import replace

import bibtexparser
import pytest
from click.testing import CliRunner

from lantm_core.core.corpus import FileReport, ReferenceCounts
from lantm_core.core.settings import TextSettings
from lantm_core.core.topics import Edit
from lantm_core.features.history.reproduction import commands, reproduction
from lantm_core.features.train.command import command as train
from lantm_core.models.slda.settings import SldaSettings
from lantm_core.project.archive import opened
from lantm_core.publish.bibliography import as_bibtex
from lantm_core.publish.run_files import run_json
from lantm_core.results.references import works_cited_in
from lantm_core.training.run import RunSettings
from tests.support.manuscripts import methods_of
from tests.support.planted import write_planted


def with_files(run, files, **report):
    report = run.corpus.report.model_copy(update={"files": files, **report})
    return replace(run, corpus=replace(run.corpus, report=report))


@pytest.mark.parametrize(
    "flags",
    [
        "--topics 3 --xi 0.35 --seed 7 --stop-words oceana --stop-words=-planeta --no-phrases "
        "--min-documents 3 --swap-direction --year-column ''",
        "--model na-we-slda --label label --vectors none --no-keep-stop-words",
    ],
)
def test_the_command_reproduces_the_run(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    write_planted(tmp_path, documents=60)[0].rename("-my 'own' papers.csv")
    first = ["./-my 'own' papers.csv", "--links", "links.csv", "--out", "first"]
    assert CliRunner().invoke(train, first + shlex.split(flags)).exit_code == 0
    with opened(tmp_path / "first") as project:
        settings, script = project.run.settings, reproduction(project)
        assert f"K = {settings.model.topics} topics" in methods_of(project)
        assert ("AUC" in methods_of(project)) == ("--label" in flags)
    assert script.count("SHA-256") == 2
    _, _, *arguments = shlex.split(script, comments=True)
    assert CliRunner().invoke(train, arguments).exit_code == 0
    with opened(tmp_path / "results") as again:
        assert again.run.settings == settings
    for name in ("topics.csv", "topic_words.csv", "document_topics.csv", "predicted_links.csv"):
        assert (tmp_path / "results" / name).read_bytes() == (
            tmp_path / "first" / name
        ).read_bytes()


def test_the_command_names_what_the_user_gave(workspace, run):
    files = [
        FileReport(name="savedrecs.txt", format="x", sha256="1"),
        FileReport(name="savedrecs.txt", format="x", sha256="2"),
        FileReport(name="all.zip/a.csv", format="x", sha256="3"),
        FileReport(name="all.zip/b.csv", format="x", sha256="4", holds_links=True),
        FileReport(name="links table", format="DataFrame", holds_links=True),
    ]
    expected = "lantm train savedrecs.txt 2-savedrecs.txt all.zip --links links.csv --model lantm"
    assert shlex.join(commands(workspace.add(with_files(run, files), "x"))[0]).startswith(expected)


def test_the_paragraph_states_the_run(workspace, run):
    files = [
        FileReport(name="a.csv", format="Scopus", records=100, references=900),
        FileReport(name="b.txt", format="WoS", records=70, references=400, references_resolved=80),
    ]
    project = workspace.add(with_files(run, files, records_read=170, duplicates_merged=10), "x")
    project.add_edit(Edit(action="rename", topics=(3,), name="Mine"))
    project.add_edit(Edit(action="merge", topics=(1, 2)))
    project.add_edit(Edit(action="hide", topics=(4,)))
    paragraph = methods_of(project)
    for fact in (
        "170 records from Scopus (100) and b.txt (70)",
        "10 duplicates",
        "left 160 records",
        "records listed 1,300 references, those of duplicates included, and 80 ",
        f"{len(run.corpus.citations)} distinct citations",
        "K = 4 topics",
        "ξ = 0.8",
        "seed 0",
        "merged topics 1 and 2",
        "hid topic 4",
        "named 1 of the 2 topics",
        f"numpy {run.record.versions['numpy']}",
    ):
        assert fact in paragraph
    assert "sweep" not in paragraph


def test_references_are_counted_by_document(workspace, run):
    report = {"references": ReferenceCounts(listed=950, resolved=60), "duplicates_merged": 10}
    files = [FileReport(name="a.csv", format="Scopus", references=1300)]
    paragraph = methods_of(workspace.add(with_files(run, files, **report), "x"))
    assert "listed 950 references, counting the longest list of merged records, and 60" in paragraph


def test_only_names_that_stand_are_counted_and_each_for_its_author(project):
    for number, name, author in ((1, "Mine", ""), (1, "", ""), (2, "Its", "tiny"), (4, "Ours", "")):
        project.add_edit(Edit(action="rename", topics=(number,), name=name, named_by=author))
    project.add_edit(Edit(action="merge", topics=(3, 4)))
    paragraph = methods_of(project)
    assert "We named 1 of the 3 topics ourselves" in paragraph
    assert "language model tiny proposed the names of 1 of the 3" in paragraph


def test_the_one_coherence_is_that_of_run_json(project):
    metrics, paragraph = json.loads(run_json(project))["metrics"], methods_of(project)
    assert f"coherence was {metrics['coherence']:.3f}" in paragraph
    assert paragraph.count("coherence") == 1


def test_the_paragraph_tells_how_the_setting_was_chosen_and_how_stable_it_is(workspace, project):
    from lantm_core.core.settings.sweep import SweepSettings
    from lantm_core.features.tuning.running import Machines
    from lantm_core.features.tuning.sweeps import measure_stability, run_sweep
    from tests.support.steering import adopt_cell

    grid = SweepSettings(xi=(0.5,), topics=(3, 4), seeds=1, stability=False)
    run_sweep(project, grid, Machines(workers=1))
    adopted = adopt_cell(workspace, project, 0.5, 4)
    measure_stability(adopted, Machines(workers=1))
    paragraph = methods_of(adopted)
    assert "chosen from 2 fits" in paragraph
    assert "we made 10 further fits" in paragraph


def test_the_references_are_those_that_the_paragraph_cites(workspace, run):
    def keys(paragraph):
        library = bibtexparser.parse_string(as_bibtex(works_cited_in(paragraph)))
        assert not library.failed_blocks
        return {entry.key for entry in library.entries}

    settings = RunSettings(text=TextSettings(), model=SldaSettings(model="lda", topics=4))
    lda = replace(run, record=run.record.model_copy(update={"settings": settings}))
    lda_keys, lantm_keys = (keys(methods_of(workspace.add(r, "x"))) for r in (lda, run))

    def years(keys):
        return {re.match(r"[a-z]+\d{4}", key)[0] for key in keys}

    assert years(lda_keys - lantm_keys) == {"blei2003", "zeng2013"}
    assert "wang2021" in years(lantm_keys - lda_keys)
