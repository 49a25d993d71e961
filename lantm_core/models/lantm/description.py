"""LANTM as adapted here, LANTM as published, and the NMF that it is compared with."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from lantm_core.data.settings import ModelSettings
from lantm_core.models.description import Model, read_references
from lantm_core.models.lantm.settings import LantmSettings

if TYPE_CHECKING:
    from lantm_core.data.corpus import Corpus

_CITED = {"wang2021lantm": "Wang et al., 2021"}
_ADAPTED = (
    "as adapted in the software (a non-negative matrix factorisation of the text, "
    "averaged over the links, sets its start and its priors)"
)


def _methods(variant: str, settings: LantmSettings, corpus: Corpus) -> Iterator[str]:
    yield (
        f"We fitted the layer-assisted neural topic model (LANTM; {_CITED['wang2021lantm']}), "
        f"{variant}, with K = {settings.topics} topics, a link weight of ξ = {settings.xi:g} and "
        f"seed {settings.seed}."
    )
    if corpus.links.empty and settings.xi:
        yield "For want of links, each document was joined to its 10 most similar texts."


LANTM = Model(
    name="lantm",
    title="LANTM",
    label="LANTM (recommended)",
    settings=LantmSettings,
    code=f"{__package__}.model",
    methods=partial(_methods, _ADAPTED),
    references=read_references(__package__, _CITED),
    options=("xi",),
    weight="xi",
)
LANTM_PAPER = replace(
    LANTM,
    name="lantm-paper",
    label="LANTM exactly as published (small collections)",
    methods=partial(_methods, "as published"),
    slowness=20,
)
NMF = Model(
    name="nmf",
    title="NMF",
    label="NMF (text only)",
    settings=ModelSettings,
    code=f"{__package__}.baseline",
    methods=lambda settings, corpus: (),
    slowness=0.5,
)
