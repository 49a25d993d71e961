"""The models, behind one `fit` and one `transform`. Torch is imported on first use."""

import os
import warnings
from importlib import import_module
from types import ModuleType
from typing import Any

from lantm_core.data.dataset import Dataset, NewDocuments
from lantm_core.data.fit import Inference, TopicFit
from lantm_core.data.progress import Progress, silent
from lantm_core.data.settings import AnyModelSettings, LantmSettings

# By default torch's threads spin for so long that one other busy program slows a fit tenfold.
os.environ.setdefault("GOMP_SPINCOUNT", "2000")
# Importing torch_geometric sets this off, and our users can do nothing about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated", FutureWarning)


def _package(settings: AnyModelSettings) -> ModuleType:
    package = ".lantm" if isinstance(settings, LantmSettings) else ".slda.model"
    return import_module(package, __name__)


def fit(
    dataset: Dataset,
    settings: AnyModelSettings,
    progress: Progress = silent,
    shared: dict[Any, Any] | None = None,
) -> TopicFit:
    """Fits on one dataset that are given the same `shared` dict reuse each other's groundwork."""
    if isinstance(settings, LantmSettings):
        fitted: TopicFit = _package(settings).fit(dataset, settings, progress, shared)
    else:
        fitted = _package(settings).fit(dataset, settings, progress)
    return fitted


def nmf(dataset: Dataset, topics: int, seed: int) -> TopicFit:
    """Plain NMF of the text, to compare with."""
    fitted: TopicFit = import_module(".lantm", __name__).nmf_fit(dataset, topics, seed)
    return fitted


def transform(
    fitted: TopicFit, dataset: Dataset, settings: AnyModelSettings, new: NewDocuments
) -> Inference:
    """The topics of `new` documents under the model that was fitted on `dataset`."""
    inference: Inference = _package(settings).transform(fitted, dataset, settings, new)
    return inference


def warm_up() -> str:
    """Load torch and the default model ahead of need, and name the device that `auto` takes."""
    from lantm_core.models.device import choose_device, describe_device

    _package(LantmSettings())
    return describe_device(choose_device("auto"))
