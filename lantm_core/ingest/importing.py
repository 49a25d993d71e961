"""Files in, corpus out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from lantm_core.core.corpus import Corpus, FileReport, ImportReport
from lantm_core.core.errors import LantmError
from lantm_core.core.formula_guard import unguard
from lantm_core.core.progress import Progress, Step, silent
from lantm_core.core.settings import ImportSettings
from lantm_core.ingest.documents import Merged, known_records, merge_tables, with_looked_up
from lantm_core.ingest.exclusions import RETRACTED, retraction_warning
from lantm_core.ingest.extra_links import add_extra_links
from lantm_core.ingest.formats.inputs import Input, Inputs, read_inputs
from lantm_core.ingest.formats.own_results import IMPORT
from lantm_core.ingest.formats.table import Table
from lantm_core.ingest.links import Matcher, distinct_links, is_directed, listed_links
from lantm_core.ingest.openalex.look_up import LookUp, lacks_all_words, nothing_found, split_answers
from lantm_core.ingest.references.endpoints import Rows, look_up, match_names
from lantm_core.ingest.references.outside import DESCRIPTION
from lantm_core.ingest.references.resolving import Spellings, cited_works
from lantm_core.ingest.reports import (
    SAME_FILE,
    UNCITED,
    added_links,
    corpus_warnings,
    document_reports,
)

if TYPE_CHECKING:  # loading SciPy would be a tenth of a plain import
    import scipy.sparse as sp

_DEFAULTS = ImportSettings()
OUTSIDE_WORKS, OUTSIDE_CITATIONS = "outside_works.csv", "outside_citations.csv"


def import_corpus(
    files: Sequence[Input],
    links: Sequence[Input] = (),
    settings: ImportSettings = _DEFAULTS,
    progress: Progress = silent,
) -> Corpus:
    """A file that was asked for by name must be readable. One in a folder or zip may be skipped."""
    inputs = read_inputs(files, links, settings, progress)
    inputs.require_named_files()
    corpus = build_corpus(inputs, settings, progress, cited_in_folders(files))
    pa.default_memory_pool().release_unused()  # NumPy and torch can't use what Arrow holds on to
    if lacks_all_words(corpus):
        raise LantmError(
            nothing_found(corpus.documents)
            if settings.look_up
            else f"{corpus.report.files[0].name} has identifiers, but no titles or texts. Fetch "
            "them from OpenAlex with Look up (--look-up)."
        )
    return corpus


def build_corpus(
    inputs: Inputs,
    settings: ImportSettings,
    progress: Progress,
    outside: pd.DataFrame | None = None,
) -> Corpus:
    """The corpus of whatever could be read. outside: of `cited_in_folders`."""
    inputs.require_documents(settings.chosen_columns)
    begun: list[Spellings] = []
    inputs, merged, report = merge_inputs(
        inputs, settings, progress, lambda references: begun.append(Spellings(references))
    )
    records = with_looked_up(merged.records, merged.documents)
    references = merged.references
    if outside is not None:
        rows = look_up(outside["id"], records["id"], records["document"].to_numpy())
        earlier = outside[["reference"]].assign(document=rows, record=-1, incoming=False)
        references = pd.concat([references, earlier[rows >= 0]], ignore_index=True)
    spellings = begun.pop()
    if len(references) > len(spellings.codes):  # a look-up or a folder has brought more
        spellings = Spellings(references["reference"], outside)
    cited = cited_works(references, records, progress, spellings)
    resolved = cited.resolved[: len(merged.references)]
    report.files = document_reports(inputs.documents, merged, resolved)
    report.references = cited.counts
    match = partial(match_names, records=records)
    listed = link_files(inputs, report, match, match)
    links = distinct_links([*listed, cited.links], len(merged.documents))
    plain = Corpus(
        merged.documents,
        links,
        cited.outside_works,
        cited.outside_citations,
        merged.duplicates,
        report,
    )
    add_warnings(plain, inputs, merged)
    return with_extra_links(plain, bool(inputs.links) and merged.records["plain"].all(), progress)


def with_extra_links(corpus: Corpus, is_own_network: bool, progress: Progress) -> Corpus:
    """The last step of an import. Its warnings take the place of an earlier import's."""
    report = corpus.report
    kinds: str = report.settings.extra_links
    if kinds == "auto":  # a network that the user made, or none at all, is left as it is
        kinds = "none" if is_own_network or corpus.outside_works.empty else "coupling"
    linked = add_extra_links(corpus, kinds, progress)
    others = [one for one in report.warnings if RETRACTED not in one and UNCITED not in one]
    report.warnings = others + added_links(corpus, linked) + retraction_warning(linked)
    return linked


def read_once(inputs: Inputs, earlier: Sequence[FileReport] = ()) -> tuple[Inputs, list[str]]:
    """Without the files that repeat another byte for byte, and a sentence on each of those."""
    read = {file.sha256: file.name for file in earlier}
    firsts: dict[str, list[Table]] = {}
    repeats: dict[Table, str] = {}
    for table in sorted(inputs.tables, key=lambda table: (len(table.name), table.name)):
        others = firsts.setdefault(table.sha256, [])
        same = (one.name for one in others if one.cells.equals(table.cells))
        if table.sha256 and (first := read.get(table.sha256) or next(same, None)):
            repeats[table] = f"{table.name} {SAME_FILE} {first}, so it was read only once."
        else:
            others.append(table)
    tables = [table for table in inputs.tables if table not in repeats]
    return replace(inputs, tables=tables), list(dict.fromkeys(repeats.values()))


def import_new_documents(
    known: Corpus,
    files: Sequence[Input],
    links: Sequence[Input] = (),
    settings: ImportSettings = _DEFAULTS,
    progress: Progress = silent,
) -> tuple[Corpus, "sp.csr_matrix"]:
    """N new documents, and their (N, D + N) links to the D known ones and to each other.

    A link counts whichever end cites. Where a new and a known document share an id, it means
    the new one, except that a mere row number at the cited end means the known one.
    """
    from lantm_core.core.numerics.matrices import undirected_graph

    inputs = read_inputs(files, links, settings, progress)
    inputs.require_named_files()
    inputs.require_documents(settings.chosen_columns)
    inputs, merged, report = merge_inputs(inputs, settings, progress)
    old = known_records(known.documents)
    new = with_looked_up(merged.records, merged.documents).query("document >= 0")
    new = new.assign(document=new["document"] + len(known))
    references = merged.references.assign(document=merged.references["document"] + len(known))
    records = pd.concat([old, new], ignore_index=True)
    cited = cited_works(references, records, progress, Spellings(references["reference"]))
    report.files = document_reports(inputs.documents, merged, cited.resolved)
    new_first = partial(_match_in_turn, new, old)
    is_numbered = merged.records["given_id"].eq("").all()
    match_target = partial(_match_in_turn, old, new) if is_numbered else new_first
    listed = link_files(inputs, report, new_first, match_target)
    size = len(known) + len(merged.documents)
    found = distinct_links([*listed, cited.links], size)

    among_new = found[found[["source", "target"]].min(axis=1) >= len(known)].reset_index(drop=True)
    among_new[["source", "target"]] -= len(known)
    corpus = Corpus(merged.documents, among_new, duplicates=merged.duplicates, report=report)
    add_warnings(corpus, inputs, merged)
    return corpus, undirected_graph(found[["source", "target"]].to_numpy(), size)[len(known) :]


def merge_inputs(
    inputs: Inputs,
    settings: ImportSettings,
    progress: Progress,
    begin: Callable[[pd.Series], object] = lambda references: None,
) -> tuple[Inputs, Merged, ImportReport]:
    """As `merge_tables`. The inputs come back without repeats and without a look-up's answers."""
    inputs, repeats = read_once(inputs)
    inputs, answers = split_answers(inputs)
    progress(Step("Merging duplicates"))
    looked_up = LookUp(answers, settings.look_up, progress)
    merged = merge_tables(inputs.documents, settings.keep_apart, looked_up.recognised, begin)
    report = ImportReport(
        settings=settings,
        records_read=len(merged.records),
        duplicates_merged=len(merged.duplicates),
        warnings=repeats,
    )
    return inputs, looked_up.complete(merged, report, bool(inputs.links)), report


def link_files(
    inputs: Inputs, report: ImportReport, match_source: Matcher, match_target: Matcher
) -> list[pd.DataFrame]:
    """The links of each edge list and graph file, which are also entered in `report`."""
    frames = []
    for table in inputs.links:
        swap = report.settings.swap_direction
        frame, file, examples = listed_links(table, match_source, match_target, swap)
        frames.append(frame)
        report.files.append(file)
        report.unmatched_links += file.references - file.references_resolved
        report.unmatched_examples += examples
        report.directed &= is_directed(table)
    return frames


def _match_in_turn(first: pd.DataFrame, then: pd.DataFrame, names: pd.Series) -> tuple[Rows, Rows]:
    (found, rules), (others, other_rules) = match_names(names, first), match_names(names, then)
    return np.where(found >= 0, found, others), np.where(found >= 0, rules, other_rules)


def add_warnings(corpus: Corpus, inputs: Inputs, merged: Merged) -> None:
    report = corpus.report
    report.warnings += [f"Left out: {one.message}" for one in inputs.unreadable]
    report.warnings += [f"{file.name}: {line}" for file in report.files for line in file.advice]
    report.warnings += corpus_warnings(corpus, merged.records)


def cited_in_folders(files: Sequence[Input]) -> pd.DataFrame | None:
    """What the folder of an earlier import knows beyond its documents and links, if anything.

    id, and the `DESCRIPTION` of an outside work that this document cites.
    """
    cited = [
        _read_columns(folder / OUTSIDE_CITATIONS, "id").merge(
            _read_columns(folder / OUTSIDE_WORKS, *DESCRIPTION)
        )
        for folder in files
        if isinstance(folder, Path)
        and {OUTSIDE_WORKS, OUTSIDE_CITATIONS} <= {path.name for path in IMPORT.found_in(folder)}
    ]
    return pd.concat(cited, ignore_index=True) if cited else None


def _read_columns(path: Path, *columns: str) -> pd.DataFrame:
    try:
        table = pd.read_csv(path, usecols=["work", *columns], dtype="str", keep_default_na=False)
    except ValueError:
        raise LantmError(
            f"{path.name} in {path.parent.name} is no longer as the import wrote it. Import again, "
            "or delete that file to go on without the works that the documents cite."
        ) from None
    return table.assign(**{name: unguard(table[name]) for name in columns})
