"""From a corpus and settings to a run."""

import math
import platform
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version

from lantm_core import models
from lantm_core.core.corpus import Corpus
from lantm_core.core.dataset import Dataset
from lantm_core.core.errors import LantmError
from lantm_core.core.fit import TopicFit
from lantm_core.core.progress import Progress, Step, silent
from lantm_core.core.subtopics import Clusters
from lantm_core.core.vocabulary import Vocabulary
from lantm_core.text import count_words
from lantm_core.training.dataset import assemble_dataset
from lantm_core.training.encoder_advice import for_languages, language_warnings, with_encoder
from lantm_core.training.links.suggestions import suggest_links
from lantm_core.training.outcomes.fitting import with_ranking
from lantm_core.training.run import Run, RunRecord, RunSettings
from lantm_core.training.sentence_vectors import corpus_sentence_vectors
from lantm_core.training.topics.coherence import diversity, most_probable, npmi
from lantm_core.training.topics.diagnostics import fit_warnings, has_evidence
from lantm_core.training.topics.names import Namer
from lantm_core.training.topics.subtopics import find_clusters

_SEGMENTERS = {"ja": ("fugashi", "unidic-lite"), "zh": ("rjieba",)}


def train_run(
    corpus: Corpus, settings: RunSettings, progress: Progress = silent, known: Run | None = None
) -> Run:
    """known: an earlier run, whose counts and sentence vectors serve again for the same texts."""
    return fit_run(corpus, *build_dataset(corpus, settings, progress, known), settings, progress)


def suggested_topics(documents: int) -> int:
    """A first K that leaves each topic enough documents: 7 for 100, 12 for 300, at most 25."""
    return max(2, min(25, round(math.sqrt(documents / 2))))


def with_suggested_topics(settings: RunSettings, corpus: Corpus) -> RunSettings:
    """Fill in K where the user chose none, and sentence vectors if the languages call for them."""
    settings = for_languages(settings, corpus)
    if "topics" in settings.model.model_fields_set:
        return settings
    return settings.changed(model=settings.model.changed(topics=suggested_topics(len(corpus))))


def build_dataset(
    corpus: Corpus, settings: RunSettings, progress: Progress = silent, known: Run | None = None
) -> tuple[Vocabulary, Dataset]:
    _check_topics(settings.model.topics, len(corpus), "documents")
    model = models.describe(settings.model)
    if model.needs_labels and "label" not in corpus.documents:
        raise LantmError(
            f"{model.title} learns from an outcome, and these documents have none. "
            "Choose the label column (--label), or use another model."
        )
    if known and _counts_the_same(known, corpus, settings):
        vocabulary, counts = known.vocabulary, known.dataset.counts
    else:
        vocabulary, counts = count_words(corpus.texts, settings.text, progress)
    dataset = assemble_dataset(corpus, vocabulary, counts, settings)
    vectors = corpus_sentence_vectors(corpus, with_encoder(settings.model, corpus), progress, known)
    return vocabulary, replace(dataset, sentence_vectors=vectors)


def _counts_the_same(known: Run, corpus: Corpus, settings: RunSettings) -> bool:
    """Other documents have other phrases and limits, and another version may have other rules."""
    is_recent = known.record.versions.get("lantm-explorer") == version("lantm-explorer")
    ours, theirs = (one.documents[["title", "text"]] for one in (corpus, known.corpus))
    return is_recent and known.vocabulary.settings == settings.text and ours.equals(theirs)


def fit_run(
    corpus: Corpus,
    vocabulary: Vocabulary,
    dataset: Dataset,
    settings: RunSettings,
    progress: Progress = silent,
) -> Run:
    check_topics(settings.model.topics, dataset)
    chosen = with_encoder(settings.model, corpus).for_language(vocabulary.language)
    settings = settings.changed(model=chosen)
    progress(Step("Starting the model"))
    with ThreadPoolExecutor(2) as beside:  # only naming needs the interpreter throughout
        finding = beside.submit(find_clusters, dataset, settings.model.topics)
        fit = models.fit(dataset, settings.model, progress)
        naming = beside.submit(lambda: _named(corpus, vocabulary, fit, finding.result()))
        diagnosis = beside.submit(fit_warnings, dataset, fit)
        suggestions = suggest_links(corpus, dataset, fit, progress)
        progress(Step("Finding subtopics and names"))
        names, clusters = naming.result()
    record = RunRecord(
        settings=settings,
        versions=_versions(vocabulary, dataset, settings),
        metrics=_metrics(dataset, fit),
        warnings=[
            *fit.warnings,
            *diagnosis.result(),
            *language_warnings(corpus, vocabulary, fit, settings.model),
            *_warnings(corpus, dataset, fit),
        ],
        names=names,
    )
    run = Run(corpus, vocabulary, dataset, fit, suggestions, record, clusters=clusters)
    return with_ranking(run, progress)


def _named(
    corpus: Corpus, vocabulary: Vocabulary, fit: TopicFit, clusters: Clusters
) -> tuple[tuple[str, ...], Clusters]:
    """The topics' names, and the subtopics with theirs."""
    namer = Namer(corpus, vocabulary, fit, clusters)
    return namer.distinct_names([(k + 1,) for k in range(len(fit.phi))]), namer.named(clusters)


def check_topics(topics: int, dataset: Dataset) -> None:
    """Refuse a K above what the corpus can bear."""
    _check_topics(topics, (dataset.counts.getnnz(axis=1) > 0).sum(), "documents with words")
    _check_topics(topics, len(dataset.words), "different words")


def _check_topics(topics: int, available: int, things: str) -> None:
    if topics > available:
        fewer = f"Ask for at most {available} topics, or add" if available > 1 else "Add"
        raise LantmError(
            f"{topics} topics can't be found in only {available} {things}. {fewer} more documents."
        )


def _versions(vocabulary: Vocabulary, dataset: Dataset, settings: RunSettings) -> dict[str, str]:
    """Of the packages that this run used, for the methods to cite."""
    used = ["lantm-explorer", *models.describe(settings.model).packages, "numpy", "scipy"]
    if not settings.text.pretokenized:
        used += _SEGMENTERS.get(vocabulary.language, ())
        used += ["simplemma"] if settings.text.lemmatize else []
    if dataset.sentence_vectors is not None:
        used.append("transformers")
    return {name: version(name) for name in used} | {"python": platform.python_version()}


def _metrics(dataset: Dataset, fit: TopicFit) -> dict[str, float]:
    top_words = most_probable(fit.phi)
    return {
        "npmi": float(npmi(dataset.counts, top_words).mean()),
        "diversity": diversity(top_words),
    }


def _warnings(corpus: Corpus, dataset: Dataset, fit: TopicFit) -> Iterator[str]:
    ids, evident = corpus.documents["id"], has_evidence(dataset, fit)
    linked_only = ids[evident & (dataset.counts.getnnz(axis=1) == 0)]
    for documents, consequence in (
        (ids[~evident], "No link places them either, so they are in no topic, share or trend."),
        (linked_only, "Their topics come from their links alone."),
    ):
        if len(documents):
            yield (
                f"The vocabulary holds no word of {len(documents):,} of the documents (by id: "
                f"{', '.join(documents[:5])}). {consequence} Add their abstracts, or leave out "
                "fewer words."
            )
