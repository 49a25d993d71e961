"""The methods paragraph. Every statement in it is read from the project."""

from collections.abc import Iterable, Iterator

from lantm_core.analysis.topics.relevance import DEFAULT_WEIGHT
from lantm_core.data.corpus import Corpus
from lantm_core.data.vocabulary import Vocabulary
from lantm_core.export.methods.outcomes import outcome_methods
from lantm_core.export.methods.references import CITED
from lantm_core.plots.xml_text import one_line
from lantm_core.project.layouts import has_layout
from lantm_core.project.project import Project
from lantm_core.project.stability import topic_stability
from lantm_core.project.sweeps import how_chosen, project_comparison
from lantm_core.run import Run
from lantm_core.tuning.stability import SAMPLE_SHARE, TOPIC_WORDS

_MOST_FILES = 6
_FOUND_USUALLY = 0.8
_ADDED_LINKS = {
    "coupling": "between documents that share references (bibliographic coupling)",
    "similarity": "from isolated documents to their most similar texts",
}


def methods_paragraph(project: Project) -> str:
    run = project.run
    sentences = [
        *_sources(run.corpus),
        *_links(run.corpus),
        *_preparation(run.vocabulary),
        *_model(run),
        how_chosen(project) or "These settings were not selected by a parameter sweep.",
        *outcome_methods(project),
        *_evidence(project),
        *_edits(project),
        _software(run.record.versions),
    ]
    return one_line(" ".join(sentences))


def _sources(corpus: Corpus) -> Iterator[str]:
    report = corpus.report
    files = [file for file in report.files if not file.holds_links]
    if len(files) > _MOST_FILES:
        sources = f"{len(files)} files ({_listed(dict.fromkeys(file.format for file in files))})"
    elif len(files) == 1:
        sources = f"{files[0].name} ({files[0].format})"
    else:
        sources = _listed(f"{f.name} ({f.format}, {_some(f.records, 'record')})" for f in files)
    yield f"We read {_some(report.records_read, 'record')} from {sources}."
    if cited := sum(file.records for file in files if file.cited_works):
        yield (
            f"They include {_some(cited, 'work')} that the collection cited, which we chose after "
            "an earlier fit and fetched from OpenAlex."
        )
    if report.look_up:
        yield report.look_up.sentence()
    if report.duplicates_merged:
        yield (
            f"Merging {_some(report.duplicates_merged, 'duplicate')}, matched by identifier or by "
            f"title, year and first author, left {len(corpus):,} documents."
        )
    if missing := int(corpus.documents["text"].eq("").sum()):
        yield f"An abstract was missing for {_some(missing, 'document')}."


def _links(corpus: Corpus) -> Iterator[str]:
    report = corpus.report
    files = [file for file in report.files if not file.holds_links]
    if references := sum(file.references for file in files):
        resolved = sum(file.references_resolved for file in files)
        yield f"Of their {references:,} references, {resolved:,} were resolved within the corpus."
    if lists := [file.name for file in report.files if file.holds_links]:
        lost = f", of which {report.unmatched_links:,} matched no document"
        yield f"Links were read from {_listed(lists)}{lost * bool(report.unmatched_links)}."
    kind = "citation" if report.directed else "undirected link"
    yield f"The network had {_some(len(corpus.citations), f'distinct {kind}')}."
    counts = corpus.links["kind"].value_counts()
    added = [f"{_some(counts[k], 'link')} {how}" for k, how in _ADDED_LINKS.items() if k in counts]
    if added:
        yield f"We added {_listed(added)}."


def _preparation(vocabulary: Vocabulary) -> Iterator[str]:
    settings, size = vocabulary.settings, len(vocabulary.words)
    if settings.pretokenized:
        yield f"The text was split on white space, which gave {size:,} distinct tokens."
        return
    segmenter = {"ja": "MeCab and UniDic", "zh": "Jieba"}.get(vocabulary.language)
    steps = {
        "cleared of copyright notices, markup and section headings": True,
        f"segmented with {segmenter}": segmenter,
        "lemmatised with simplemma": settings.lemmatize and not segmenter,
        "cleared of stop words": not settings.keep_stop_words,
    }
    done = _listed(step for step, applied in steps.items() if applied)
    yield f"Titles and texts (language: {vocabulary.language}) were {done}."
    if settings.stop_words:
        yield f"We also removed {_quoted(settings.stop_words)}."
    if settings.keep_words:
        yield f"We exempted {_quoted(settings.keep_words)} from removal."
    limits = {
        f"at least {vocabulary.min_documents} documents": vocabulary.min_documents > 1,
        f"at most {vocabulary.max_share:.0%} of all documents": vocabulary.max_share < 1,
    }
    kept = _listed(limit for limit, applied in limits.items() if applied)
    phrases = sum(" " in word for word in vocabulary.words)
    yield (
        f"The vocabulary held {'the commonest ' * (size == settings.max_words)}{size:,} terms"
        + f" that occurred in {kept}" * bool(kept)
        + f", including {_some(phrases, 'two-word phrase')} found by NPMI" * bool(phrases)
        + "."
    )


def _model(run: Run) -> Iterator[str]:
    yield from run.model.methods(run.settings.model, run.corpus)
    yield from run.model.variant(run.fit)


def _evidence(project: Project) -> Iterator[str]:
    yield (
        f"Words are ranked by relevance (λ = {DEFAULT_WEIGHT}; {CITED['sievert2014ldavis']}), and "
        f"the first ten of each topic had a mean NPMI of {project.topics.coherence.mean():.3f} in "
        f"the corpus itself ({CITED['lau2014coherence']})."
    )
    if (stability := topic_stability(project)) is not None:
        stable = (stability["found"] >= _FOUND_USUALLY * stability["runs"]).sum()
        yield (
            f"In {_some(stability['runs'].max(), 'further fit')} with other seeds, each on "
            f"{SAMPLE_SHARE:.0%} of the documents, {stable} of {len(stability)} topics recurred at "
            f"least {_FOUND_USUALLY:.0%} of the time, sharing at least half of their "
            f"{TOPIC_WORDS} most relevant words beyond those expected by chance."
        )
    if (comparison := project_comparison(project)) and comparison.hidden_links:
        scores = comparison.scores[comparison.scores["metric"] == "auc"]
        each = "; ".join(f"{row.mean:.3f} for {row.model}" for row in scores.itertuples())
        yield f"The AUC on {comparison.hidden_links:,} citations hidden from training was {each}."
    if has_layout(project, "umap"):
        yield f"The map is a UMAP projection of the topic shares ({CITED['mcinnes2018umap']})."


def _edits(project: Project) -> Iterator[str]:
    topics, fitted = project.topics, project.run.settings.model.topics
    merged = [f"topics {_listed(map(str, sorted(m)))}" for m in topics.members if len(m) > 1]
    hidden = sorted(set(range(1, fitted + 1)).difference(*topics.members))
    renamed = {edit.topics[0] for edit in project.edits if edit.action == "rename"}
    if merged:
        yield f"By inspection, we merged {', and '.join(merged)}."
    if hidden:
        yield (
            f"We excluded topic{'s' * (len(hidden) > 1)} {_listed(map(str, hidden))}, "
            "and rescaled the other shares to sum to 1."
        )
    if len(topics) < fitted:
        yield f"This left {_some(len(topics), 'topic')}."
    if named := len(renamed & set(topics.numbers)):
        yield f"We named {named} of the topics ourselves."


def _software(versions: dict[str, str]) -> str:
    others = _listed(f"{name} {v}" for name, v in versions.items() if name != "lantm-explorer")
    return f"The analysis used LANTM Explorer {versions.get('lantm-explorer', '')}, with {others}."


def _some(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _quoted(words: Iterable[str]) -> str:
    return _listed(f"“{word}”" for word in words)


def _listed(items: Iterable[str]) -> str:
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last
