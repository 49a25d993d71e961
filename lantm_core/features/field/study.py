"""The field of a study, and what the user chose for its networks."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from lantm_core.core.settings import TextSettings
from lantm_core.features.field.counts import Field
from lantm_core.features.field.gaps import coverage
from lantm_core.features.field.names import FETCHED, Rules, Titles
from lantm_core.features.field.networks import thresholds
from lantm_core.features.field.thesaurus import Respell, corrections
from lantm_core.features.history.searches import searches_of
from lantm_core.features.links.cited_works import fetched_titles, has_fetched_titles
from lantm_core.project.drafts import Draft
from lantm_core.project.project import Project
from lantm_core.project.store import Store
from lantm_core.results.result import Study


class NetworkKind(NamedTuple):
    """together: what linked names do. legible: how many can be read across two columns."""

    title: str
    together: str
    legible: int


NETWORKS = {
    "author": NetworkKind("Collaboration between authors", "wrote together", 60),
    "institution": NetworkKind("Collaboration between institutions", "published together", 40),
    "country": NetworkKind("Collaboration between countries", "published together", 50),
    "keyword": NetworkKind("Keywords that occur together", "occurred together", 60),
    "reference": NetworkKind("References that are cited together", "were cited together", 50),
}
# The names under which the page keeps its controls.
KEYWORDS, COUNTING = "field-Keywords", "field-Counting"


@dataclass(frozen=True)
class FieldStudy(Study):
    """number: the one topic or theme whose documents are counted. respelt: with no owner."""

    number: int | None = None
    respelt: tuple[Respell, ...] = ()


def field_in(study: Study) -> Field:
    rules = Rules(
        # A word that is dropped from the topics stays a keyword.
        tuple(pair for pair in _text_settings(study).replacements.items() if pair[1]),
        corrections(respellings(study)),
        _titles(study.project) if study.is_trained else (),
        _names_store(study),
    )
    rows = np.arange(len(study.corpus))
    field = Field(study.corpus, rows, searches_of(study.owner), study.date, rules)
    return field.of_topic(study.groups, number) if (number := part_number(study)) else field


def _names_store(study: Study) -> Store | None:
    """None for a part of its owner's documents, such as those that passed the screening."""
    owner = study.owner
    own = owner.corpus if isinstance(owner, Draft) else owner and owner.run.corpus
    return owner.private.sub("names") if owner and study.corpus is own else None


def _text_settings(study: Study) -> TextSettings:
    if isinstance(study.owner, Draft):
        with suppress(ValidationError):  # the page on which they are typed says what is wrong
            return TextSettings(synonyms=study.owner.text_options.get("synonyms", ()))
    return study.project.run.settings.text if study.is_trained else TextSettings()


def _titles(project: Project) -> Titles:
    if not has_fetched_titles(project):
        return ()
    return tuple(fetched_titles(project)[FETCHED].astype("str").fillna("").itertuples(name=None))


def part_number(study: Study) -> int | None:
    return study.number if isinstance(study, FieldStudy) else None


def respellings(study: Study) -> list[Respell]:
    if study.owner:
        return study.owner.history.of(Respell)
    return list(study.respelt) if isinstance(study, FieldStudy) else []


def keyword_kind(study: Study) -> str:
    """The authors' keywords, unless the user chose the database's, or only those are common."""
    field = field_in(study).collection
    counts = {kind: coverage(field, kind) for kind in ("keyword", "index_keyword")}
    usual = "keyword" if 2 * counts["keyword"] >= counts["index_keyword"] else "index_keyword"
    return str(_chosen(study).get(KEYWORDS, usual)) if all(counts.values()) else usual


class NetworkChoice(NamedTuple):
    """kind: of the names. colour: topic, year or cluster. limits: of the threshold."""

    kind: str
    threshold: int
    fractional: bool
    colour: str
    limits: tuple[int, int]


def network_choice(study: Study, network: str) -> NetworkChoice:
    """The figures that are exported are the ones that the page shows."""
    kind, chosen = keyword_kind(study) if network == "keyword" else network, _chosen(study)
    lowest, usual, highest = thresholds(field_in(study).incidence(kind), NETWORKS[network].legible)
    threshold = chosen.get(threshold_name(study, kind), usual)
    colours, colour = colourings(study), chosen.get(f"field-{colour_control(study)}")
    return NetworkChoice(
        kind,
        threshold if lowest <= threshold <= highest else usual,
        chosen.get(COUNTING) == "fractional",
        colour if colour in colours else colours[0],
        (lowest, highest),
    )


def threshold_name(study: Study, kind: str) -> str:
    part = f"{study.groups.noun}-{number}" if (number := part_number(study)) else "all"
    return f"field-threshold-{kind}-{part}"


def colour_control(study: Study) -> str:
    """One topic has a control of its own, so that a look at it leaves the collection's colours."""
    return "Colour of a part" if part_number(study) else "Colour"


def colourings(study: Study) -> list[str]:
    """The default is first. One topic's network would have one colour."""
    is_possible = {
        "topic": study.topics and not part_number(study),
        "cluster": True,
        "year": np.isfinite(study.corpus.years).any(),
    }
    return [colour for colour, is_so in is_possible.items() if is_so]


def _chosen(study: Study) -> dict[str, Any]:
    return study.owner.memory.values if study.owner else {}
