"""What the methods say of the selection and of the chain of fits. All is read from the record."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from lantm_core.core.history import Fit, History
from lantm_core.core.prose import listed, some
from lantm_core.features.history.searches import Search, searches
from lantm_core.features.history.selection import (
    MOST_TABLES,
    all_exclusions,
    has_selection,
    made_history,
    selection,
    total,
)
from lantm_core.features.steering.changes import (
    CHANGES,
    NO_REASON,
    UNREAD,
    AddTopic,
    Screened,
    in_order,
)
from lantm_core.ingest.identities.document_types import all_types
from lantm_core.results.result import Study
from lantm_core.training.run import RunSettings
from lantm_core.training.topics.edits import replay

_MOST_TYPES = 6
_UNTOLD = ("topics", "device", "drop_words", "synonyms", "keep_words")


def selection_methods(study: Study) -> Iterator[str]:
    report, table = study.corpus.report, selection(study)
    yield from _sources(searches(study.corpus, study.owner))
    if cited := total(table, "citation_searching"):
        yield f"Citation searching in OpenAlex added {some(cited, 'record')} of our choice."
    if report.look_up:
        yield report.look_up.sentence()
    if merged := report.duplicates_merged:
        yield (
            f"Merging {some(merged, 'duplicate')}, matched by identifier or by title, year and "
            f"first author, left {some(report.records_read - merged, 'record')}."
        )
    yield from _exclusions(table, bool(made_history(study).latest(Screened)))
    if excluded := all_exclusions(study):
        yield f"This left {some(total(table, 'included'), 'document')}."
    if study.is_trained or len(excluded) == len(report.exclusions):
        yield from _scope(study)
    if has_selection(study):
        yield "The flow diagram of their selection follows PRISMA 2020 (Page et al., 2021)."


def chain_methods(study: Study) -> Iterator[str]:
    """What comes before the last fit's own sentences. Exclusions are told with the selection."""
    if not study.is_trained:
        return
    history = study.project.history
    chain, fits = history.chain, history.fits
    first, is_only = fits[chain.start], len(chain) == 1
    if chain.start:
        yield f"After {some(chain.start, 'earlier fit')}, we trained again from the records."
    if not is_only:
        size = some(first.documents, "document")
        yield f"The topics that we report are the last of a chain of {len(chain)} fits."
        yield f"Fit {chain.start + 1} had K = {first.topics} topics in {size}."
    if seeds := first_seeds(history):
        seeded = listed(seed.in_methods() for seed in seeds)
        yield f"In {'the' if is_only else 'that'} fit we {seeded}."
    for index in chain[1:]:
        fit, done = fits[index], listed(_steps(history, index))
        begun = "started from the topics of the fit before and was held close to them"
        if fit.start == "anew":
            again = [f"the seeding of “{name}”" for name in fit.seeded]
            again += [f"the split of “{name}”" for name in fit.split]
            begun = f"began from scratch{', repeating ' if again else ''}{listed(again)}"
        steps = f" For it we {done}." if done else ""
        gave = f"It gave {fit.topics} topics in {some(fit.documents, 'document')}."
        yield f"Fit {index + 1} {begun}.{steps} {gave}"


def first_seeds(history: History) -> list[AddTopic]:
    """The added topics of the chain's first fit."""
    before, fit = history.before(history.chain.start), history.fits[history.chain.start]
    earlier = {topic.name: topic for topic in before.of(AddTopic)}
    return [*before.since_fit.of(AddTopic), *(earlier[name] for name in fit.seeded)]


def usual_topics(history: History, index: int) -> int:
    """The K of this fit unless another was asked for. A refit makes merged topics one."""
    before = history.fits[index - 1].topics
    is_anew = history.fits[index].start == "anew"
    return before if is_anew else len(replay(history.before(index).edits, before))


def changed_settings(before: Fit, after: Fit) -> Iterator[tuple[str, object, object]]:
    """The name, old value and new value of each. Another model's own have no old value."""
    old, new = (RunSettings(**fit.settings) for fit in (before, after))
    was = dict(old.model) | dict(old.text)
    for name, value in (dict(new.model) | dict(new.text)).items():
        if name not in was or value != was[name]:
            yield name, was.get(name), value


def _steps(history: History, index: int) -> Iterator[str]:
    before, fit, record = history.fits[index - 1], history.fits[index], history.before(index)
    groups = replay(record.edits, before.topics)
    merged = [group.members for group in groups.values() if len(group.members) > 1]
    if merged and fit.start == "topics":
        yield f"merged {sum(map(len, merged))} topics into {len(merged)}"
    if fit.added:
        yield f"added {some(fit.added, 'document')}"
    yield from filter(
        None, (change.in_methods() for change in in_order(record.since_fit.of(*CHANGES)))
    )
    if fit.asked != (usual := usual_topics(history, index)):
        yield f"asked for {fit.asked} topics in place of {usual}"
    old, new = (RunSettings(**one.settings).text.replacements for one in (before, fit))
    if words := len({word for word, _ in old.items() ^ new.items()}):
        yield f"changed how {some(words, 'term')} counted"
    for name, was, value in changed_settings(before, fit):
        title = {"xi": "ξ", "eta": "η"}.get(name, name.replace("_", " "))
        if name not in _UNTOLD and isinstance(value, tuple):
            yield f"added to the {title}"
        elif name not in _UNTOLD and was is not None:
            was, value = (f"{one:g}" if isinstance(one, float) else one for one in (was, value))
            yield f"changed {title} from {was} to {value}"


def _exclusions(table: pd.DataFrame, is_screened: bool) -> Iterator[str]:
    """In the order of the flow diagram."""
    stages = table["stage"].mask(table["detail"] == UNREAD, "unread")
    for stage, sentence in {
        "removed": "By rule, we removed {}",
        "automation": "We excluded {} for their main topic in an earlier fit",
        "excluded": "In screening, we excluded {}" if is_screened else "We excluded {}",
        "unread": "We left out {} that nobody had read when screening stopped",
        "later_excluded": "After screening, we excluded {}",
        "later_automation": "After screening, we excluded {} for their main topic in a fit",
    }.items():
        if len(own := table[stages == stage]):
            yield f"{sentence.format(some(own['records'].sum(), 'record'))}{_reasons(own)}."


def _reasons(rows: pd.DataFrame) -> str:
    if len(rows) > 1:
        return f" ({'; '.join(f'{row.detail}: {row.records:,}' for row in rows.itertuples())})"
    return "" if (reason := rows["detail"].item()) in (NO_REASON, UNREAD) else f": {reason}"


def _sources(found: list[Search]) -> Iterator[str]:
    sources = Counter[str]()
    for search in found:
        record, file = search.record, search.files[0]
        if record.query or record.date or record.limits:
            yield record.sentence()
        sources[record.database or file.name] += search.records
    told = listed(f"{name} ({count:,})" for name, count in sources.items())
    if len(sources) == 1:
        told = next(iter(sources))
    elif sum(not search.record.database for search in found) > MOST_TABLES:
        told = some(sum(len(search.files) for search in found), "file")
    yield f"We imported {some(sources.total(), 'record')} from {told}."


def _scope(study: Study) -> Iterator[str]:
    documents = study.corpus.documents
    size, years = len(documents), documents["year"].dropna()
    if len(years):
        first, last = years.min(), years.max()
        span = f"in {first}" if first == last else f"from {first} to {last}"
        aside = f" ({size - len(years):,} had no year)" if len(years) < size else ""
        yield f"The {size:,} documents were published {span}{aside}."
    if len(types := all_types(documents).groupby(level=0).first().value_counts()):
        counts = {name.lower(): count for name, count in types[:_MOST_TYPES].items()}
        counts |= {"others": types[_MOST_TYPES:].sum(), "not given": size - types.sum()}
        told = listed(f"{name} ({count:,})" for name, count in counts.items() if count)
        yield f"By type, they were: {told}."
    if missing := int(documents["text"].eq("").sum()):
        yield f"An abstract was missing for {some(missing, 'document')}."
