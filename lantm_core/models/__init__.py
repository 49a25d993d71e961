"""The list of models, behind one `fit` and one `transform`. Torch is imported on first use.

Everything outside this package asks a model's description, and never its name or its class.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lantm_core.core.errors import LantmError
from lantm_core.core.progress import Progress, silent
from lantm_core.core.settings import ModelSettings
from lantm_core.models.description import Model, Predictor
from lantm_core.models.lantm.description import LANTM, LANTM_PAPER, NMF
from lantm_core.models.slda.description import LDA, NA_WE_SLDA

if TYPE_CHECKING:
    from lantm_core.core.dataset import Dataset, NewDocuments
    from lantm_core.core.fit import Inference, TopicFit

MODELS = {model.name: model for model in (LANTM, LANTM_PAPER, NA_WE_SLDA, LDA)}
DEFAULT = LANTM
QUICKEST = NMF
# What a model of links is compared with. One that is not in MODELS needs only a `fit`.
BASELINES = {model.name: model for model in (NMF, LDA)}
# Set only by `fitting_in_second_process`.
fit_elsewhere: Callable[[str, Dataset, ModelSettings, Progress], TopicFit] | None = None

# By default torch's threads spin for so long that one other busy program slows a fit tenfold.
os.environ.setdefault("GOMP_SPINCOUNT", "2000")
# Importing torch_geometric sets this off, and our users can do nothing about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated", FutureWarning)


def named(name: str) -> Model:
    return MODELS.get(name) or BASELINES[name]


def describe(settings: ModelSettings) -> Model:
    return named(settings.model)


def settings_classes() -> list[type[ModelSettings]]:
    return list(dict.fromkeys(model.settings for model in MODELS.values()))


def fit(
    dataset: Dataset,
    settings: ModelSettings,
    progress: Progress = silent,
    shared: dict[Any, Any] | None = None,
) -> TopicFit:
    """Fits on one dataset that are given the same `shared` dict reuse its graphs and SVD."""
    code = describe(settings).code
    if fit_elsewhere:
        return fit_elsewhere(code, dataset, settings, progress)
    return fit_with(code, dataset, settings, progress, shared)


def fit_with(
    code: str,
    dataset: Dataset,
    settings: ModelSettings,
    progress: Progress,
    shared: dict[Any, Any] | None = None,
) -> TopicFit:
    """In this process, by the module that a description names as its `code`."""
    from lantm_core.models.device import on_a_working_device

    def fit_on(device: str) -> TopicFit:
        on_device = settings.model_copy(update={"device": device})
        fitted: TopicFit = import_module(code).fit(dataset, on_device, progress, shared)
        return fitted

    troubles: list[str] = []
    let_go = ({} if shared is None else shared).clear
    fitted = on_a_working_device(settings.device, fit_on, troubles.append, let_go)
    notes = (f"{trouble} The CPU was used instead." for trouble in troubles)
    return replace(fitted, warnings=(*fitted.warnings, *notes))


def transform(
    fitted: TopicFit, dataset: Dataset, settings: ModelSettings, new: NewDocuments
) -> Inference:
    """The topics of `new` documents under the model that was fitted on `dataset`."""
    code = import_module(describe(settings).code)
    inference: Inference = code.transform(fitted, dataset, settings, new)
    return inference


def predictor(fitted: TopicFit, settings: ModelSettings) -> Predictor:
    model = describe(settings)
    if model.predictor is None:
        raise LantmError(f"{model.title} predicts no outcome. Train a model on a label column.")
    return model.predictor(fitted)


def warm_up() -> str:
    """Load torch and the default model ahead of need, and name the device that `auto` takes."""
    from lantm_core.models.device import choose_device, describe_device

    import_module(DEFAULT.code)
    return describe_device(choose_device("auto"))
