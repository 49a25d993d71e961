import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

from lantm_core.cli import main
from lantm_core.core.errors import LantmError
from lantm_core.ingest.importing import import_corpus
from tests.support import papers
from tests.support.papers import PAPERS

THIN = "id,title,text,references,colour\n" + "".join(
    f"=p{row},Paper {row},words {row},10.1000/shared{row // 2},red\n" for row in range(6)
)


def test_import_writes_files_that_import_again_to_the_same_corpus(write, tmp_path):
    files, out = [write("s.csv", papers.scopus_csv()), write("t.csv", THIN)], tmp_path / "out"
    files.append(write("w.txt", papers.wos_plain(PAPERS[:1])))
    result = CliRunner().invoke(main, ["import", *map(str, files), "--out", str(out)])
    assert result.exit_code == 0, result.output
    assert "s.csv (Scopus CSV): 3 records" in result.stdout

    report = json.loads((out / "report.json").read_text())
    counts = "records_read duplicates_merged documents with_abstract citations isolated"
    assert [report[name] for name in counts.split()] == [10, 1, 9, 9, 3, 6]
    assert str(tmp_path) not in json.dumps(report)
    assert pd.read_csv(out / "outside_works.csv")["cited_by"].tolist() == [3, 2, 2, 2]
    assert pd.read_csv(out / "duplicates.csv")["merged_into"].tolist() == ["2-s2.0-15"]

    first, again = import_corpus(files), import_corpus([out / "documents.csv"], [out / "links.csv"])
    assert "coupling" in set(first.links["kind"])
    pd.testing.assert_frame_equal(first.links, again.links)
    pd.testing.assert_frame_equal(first.documents, again.documents)


def test_the_folder_of_an_import_keeps_the_works_that_its_documents_cite(write, tmp_path):
    files, out = [write("s.csv", papers.scopus_csv()), write("t.csv", THIN)], tmp_path / "out"
    CliRunner().invoke(main, ["import", *map(str, files), "--out", str(out)])
    first, again = import_corpus(files), import_corpus([out])
    for table in "links", "outside_works", "outside_citations":
        pd.testing.assert_frame_equal(getattr(first, table), getattr(again, table))
    (out / "outside_citations.csv").write_text("id;work\n")
    with pytest.raises(LantmError, match=r"outside_citations\.csv in out"):
        import_corpus([out])


def test_bad_input_exits_with_2_and_leaves_the_folder_alone(write):
    earlier = write("out/documents.csv", "earlier")
    arguments = ["import", str(write("empty.csv", "")), "--out", str(earlier.parent)]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert "empty.csv can't be read" in result.stderr
    assert earlier.read_text() == "earlier"


def test_an_import_loads_little_and_does_not_depend_on_the_hash_seed(write, tmp_path):
    files = [
        write("s.csv", papers.scopus_csv()),
        write("w.txt", papers.wos_tab()),
        write("t", THIN),
    ]
    written = []
    for seed in "12":
        command = [sys.executable, "-X", "importtime", "-m", "lantm_core", "import", *files]
        command += ["--out", tmp_path / seed, "--extra-links", "coupling"]
        variables = os.environ | {"PYTHONHASHSEED": seed}
        log = subprocess.run(command, env=variables, check=True, capture_output=True).stderr
        loaded = {line.rpartition(b"|")[2].strip() for line in log.splitlines()}
        assert loaded & {b"pandas", b"scipy", b"requests", b"torch", b"matplotlib"} == {b"pandas"}
        written.append({path.name: path.read_bytes() for path in (tmp_path / seed).iterdir()})
    assert written[0] == written[1]
