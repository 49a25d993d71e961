"""The Python door to the product. Its names are public, and stay."""

import warnings
import weakref
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from lantm_core.core.history import History
from lantm_core.core.progress import Progress, silent
from lantm_core.core.scratch import scratch_folder
from lantm_core.core.topics import Edit
from lantm_core.features.history.naming import study_name
from lantm_core.features.links.predicted import predicted_links
from lantm_core.features.outcome.results import predictions_table
from lantm_core.features.steering.fitting import Fitted, first_fit
from lantm_core.features.steering.flags import (
    FIRST_FIT,
    Flags,
    as_inputs,
    read_synonyms,
    take_edits,
)
from lantm_core.features.steering.plan import as_parent
from lantm_core.features.steering.refitting import refit_project, save, with_added
from lantm_core.features.steering.results import excluded_table
from lantm_core.features.topics import tables
from lantm_core.features.tuning.sweeps import measure_stability
from lantm_core.ingest.importing import import_corpus
from lantm_core.project.archive import opened
from lantm_core.project.project import Project
from lantm_core.publish.run_files import write_run_files
from lantm_core.training.run import split_options
from lantm_core.training.topics.names import check_names_differ

Location = str | PathLike[str]
Inputs: TypeAlias = Location | pd.DataFrame | Sequence[Location | pd.DataFrame] | None


class TopicModel:
    """A trained model, from `train` or `load`. Its tables are the files of `lantm train`."""

    def __init__(self, project: Project, scratch: ExitStack) -> None:
        self._project = project
        weakref.finalize(self, scratch.close)

    def __repr__(self) -> str:
        return f"<TopicModel: {self._project.summary}>"

    @property
    def topics(self) -> pd.DataFrame:
        """topic, name, share, coherence, words, documents, and three typical titles."""
        return tables.topics_table(self._project)

    @property
    def themes(self) -> pd.DataFrame | None:
        """As `topics`, for the themes that `group` made; None without any."""
        themes = self._project.themes
        return tables.themes_table(self._project, themes) if themes else None

    @property
    def subtopics(self) -> pd.DataFrame:
        """subtopic, topic, name, documents, words."""
        return tables.subtopics_table(self._project)

    @property
    def topic_words(self) -> pd.DataFrame:
        """topic, rank, word, probability."""
        return tables.topic_words_table(self._project)

    @property
    def document_topics(self) -> pd.DataFrame:
        """id, title, main_topic, topic_1 … topic_K."""
        return tables.document_topics_table(self._project)

    @property
    def predicted_links(self) -> pd.DataFrame:
        """source, target, rank, score, reason."""
        return predicted_links(self._project)

    @property
    def predictions(self) -> pd.DataFrame | None:
        """Every document's predicted outcome, or None if the model is not supervised."""
        return predictions_table(self._project) if self._project.run.fit.predictions else None

    @property
    def excluded(self) -> pd.DataFrame:
        """id, title, reason."""
        return excluded_table(self._project)

    @property
    def history(self) -> list[str]:
        """A line for each decision and fit of the study, oldest first."""
        return [entry.sentence for entry in self._project.history.entries]

    @property
    def metrics(self) -> dict[str, float]:
        return dict(self._project.run.record.metrics)

    @property
    def warnings(self) -> list[str]:
        """What was left out of the input or added to it, and why."""
        return self._project.run.warnings

    def rename(self, topic: int, name: str) -> None:
        project, edit = self._project, Edit(action="rename", topics=(topic,), name=name)
        check_names_differ(project.run, project.edits, project.topics, [edit])
        project.add_edit(edit)

    def merge(self, *topics: int) -> None:
        """The merged topic takes the lowest of the numbers."""
        self._project.add_edit(Edit(action="merge", topics=topics))

    def hide(self, *topics: int) -> None:
        self._project.add_edit(Edit(action="hide", topics=topics))

    def group(self, theme: str, *topics: int) -> None:
        """Put topics in the theme of that name. An empty name takes them out of theirs."""
        self._project.add_edit(Edit(action="group", topics=topics, name=theme))

    def edit(self, **options: Any) -> None:
        """Several edits as one step. `options` are the flags of `lantm edit`."""
        edits = take_edits(options, as_parent(self._project).hidden)
        if options:
            raise TypeError(f"edit() has no option {next(iter(options))!r}")
        if edits:
            self._project.add_edit(*edits)

    def undo(self) -> None:
        """Take back the latest rename, merge, hide or group."""
        self._project.undo_edit()

    def refit(self, *, progress: Progress = silent, **options: Any) -> "TopicModel":
        """A new model that starts from these topics. `options` are the flags of `lantm refit`.

        `exclude` maps reasons to ids, and `add_topic` may map names to words.
        """
        fitted = refit_project(self._project, options, progress)
        fitted.run.record.warnings.extend(fitted.lost)
        return _as_model(fitted, self._project.name, self._project)

    def measure_stability(self, *, progress: Progress = silent) -> None:
        """Refit on resampled documents with other seeds. `topics` gains found_in and runs."""
        measure_stability(self._project, progress=progress)

    def predict(self, documents: Inputs, links: Inputs = None, **options: Any) -> pd.DataFrame:
        """The topics of new documents. `options` are the flags of `lantm predict`."""
        from lantm_core.features.new_documents.prediction import new_documents_table, predict

        predicted = predict(self._project.run, as_inputs(documents), as_inputs(links), **options)
        _warn(predicted.warnings)
        return new_documents_table(self._project, predicted)

    def save(self, folder: Location) -> None:
        """Write the tables, run.json and project.lantm."""
        _warn(write_run_files(self._project, Path(folder)))

    def report(self, file: Location, **options: Any) -> None:
        """Write an .html, .docx or .zip file. `options` are the flags of `lantm report`."""
        from lantm_core.publish.writing import write_report  # needs plotly, which training doesn't

        _warn(write_report(self._project, Path(file), **options))


def train(
    documents: Inputs, links: Inputs = None, *, progress: Progress = silent, **settings: Any
) -> TopicModel:
    """Train on files, folders or DataFrames. `settings` are the flags of `lantm train`.

    Bad input raises `LantmError`. `progress` is called with `.stage`, `.done` and `.total`.
    """
    read_synonyms(settings)
    steering = {name: settings.pop(name) for name in FIRST_FIT if name in settings}
    importing, run_settings = split_options(settings)
    files = as_inputs(documents)
    corpus = import_corpus(files, as_inputs(links), importing, progress)
    flags = Flags(steering, with_added(corpus, steering, progress).sorted_by_id())
    history, count = History().adding(flags.changes()), len(corpus.report.files)
    fitted = first_fit(flags.corpus, run_settings, history, progress, imported=count)
    fitted.run.record.warnings.extend(flags.warnings)
    name = files[0].resolve().stem if isinstance(files[0], Path) else "Documents"
    return _as_model(fitted, study_name(name, fitted.run))


def search(query: str, out: Location, *, progress: Progress = silent, **options: Any) -> Path:
    """Fetch works from OpenAlex into a .jsonl file. `options` are the flags of `lantm search`."""
    from lantm_core.core.settings.search import SearchSettings
    from lantm_core.ingest.openalex.client import OpenAlex
    from lantm_core.ingest.openalex.search import write_search
    from lantm_core.project import atomic

    settings = SearchSettings.checked(query=query, **options)
    with OpenAlex() as client, atomic.replacing_file(Path(out)) as path, path.open("wb") as file:
        record, written = write_search(client, settings, file, progress)
    if written < (record.matched or 0):
        warnings.warn(f"Fetched {written:,} of {record.matched:,} matching works.", stacklevel=2)
    return Path(out)


def load(project: Location) -> TopicModel:
    """Open a .lantm file, or the folder that `save` wrote. The file itself is never changed."""
    scratch = ExitStack()
    return TopicModel(scratch.enter_context(opened(Path(project))), scratch)


def _as_model(fitted: Fitted, name: str, parent: Project | None = None) -> TopicModel:
    with ExitStack() as scratch:
        folder = Path(scratch.enter_context(scratch_folder()))
        return TopicModel(save(folder / "project", fitted, name, parent), scratch.pop_all())


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
