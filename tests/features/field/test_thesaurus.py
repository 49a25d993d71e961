from io import BytesIO

import pandas as pd
from click.testing import CliRunner

from lantm_core.cli import main
from lantm_core.features.field.counts import leaders
from lantm_core.features.field.study import field_in
from lantm_core.features.field.thesaurus import Respell, thesaurus_file
from lantm_core.project.archive import packed
from lantm_core.results.result import Study
from tests.support.field import field_with, with_details
from tests.support.manuscripts import methods_of

TABLE = """title,authors,author_keywords
Tides of the north,"Abara, Emma; Roy, Carl",PCR; field work
Tides of the south,"Okoro, Emma; Roy, Carl",gene amplification
Winds of the west,"Okoro, Emma",field work
"""


def test_the_command_applies_a_thesaurus_to_its_own_kind(write, tmp_path):
    people = write("people.txt", 'label\treplace by\n"abara, emma"\t"okoro, emma"\n')
    words = write("words.txt", "label\treplace by\npcr\tgene amplification\nfield work\t\n")
    command = ["field", str(write("a.csv", TABLE)), "--out", str(out := tmp_path / "out")]
    flags = ["--thesaurus", "author", str(people), "--thesaurus", "keyword", str(words)]
    result = CliRunner().invoke(main, command + flags)
    assert result.exit_code == 0, result.output
    found = pd.read_csv(out / "leaders.csv").set_index("name")["documents"].to_dict()
    assert found == {"Okoro E": 3, "Roy C": 2, "Gene amplification": 2}
    assert pd.read_csv(out / "pairs.csv").to_numpy().tolist() == [["author", "Okoro E", "Roy C", 2]]
    assert {"field.csv", "most_cited.csv", "author_network.gexf"} < {f.name for f in out.iterdir()}

    result = CliRunner().invoke(main, [*command, "--thesaurus", "country", str(people)])
    assert result.exit_code == 2
    assert "people.txt" in result.output
    assert len(pd.read_csv(out / "pairs.csv")) == 1


def test_decisions_travel_with_the_project_and_reach_the_methods(workspace, run):
    project = workspace.add(with_details(run), "x")
    project.decide(Respell(of="author", joined=(("Roy C", "Lee AB"),)))
    project.decide(Respell(of="keyword", parted=("deep sea vent",)))
    copy = workspace.add_file(BytesIO(packed(project)), "x.lantm")
    field = field_in(Study.of(copy))
    assert leaders(field, "author").iloc[0][["name", "documents"]].tolist() == ["Lee AB", 160]
    assert leaders(field, "keyword")["documents"].tolist() == [54, 54, 53, 53]
    assert "authors, we joined or renamed 1 name." in methods_of(copy)
    assert "keywords, we parted 1 spelling." in methods_of(copy)


def test_our_joins_can_be_given_to_vosviewer():
    field = field_with(author_keywords=["Case study", "Case study; Tides", "case-studies"])
    assert thesaurus_file(field, "keyword") == b"label\treplace by\r\ncase-studies\tcase study\r\n"
