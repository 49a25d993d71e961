"""Fit either variant of LANTM, or plain NMF, and give new documents their topics."""

import time
from collections.abc import Hashable
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import scipy.sparse as sp

from lantm_core.core.dataset import Dataset, NewDocuments
from lantm_core.core.fit import Floats, Inference, TopicFit
from lantm_core.core.progress import Progress, Step, silent
from lantm_core.core.settings import ModelSettings
from lantm_core.models.device import choose_device, describe_device, one_thread
from lantm_core.models.lantm import default, nmf
from lantm_core.models.lantm.encoder import Trained
from lantm_core.models.lantm.graph import joint_links, training_links
from lantm_core.models.lantm.inputs import FitInputs
from lantm_core.models.lantm.settings import DEFAULT, Hyperparameters, LantmSettings

_MOST_ON_ONE_THREAD = 10_000  # documents


def fit(
    dataset: Dataset,
    settings: ModelSettings,
    progress: Progress = silent,
    shared: dict[Hashable, Any] | None = None,
    hyper: Hyperparameters = DEFAULT,
) -> TopicFit:
    """Fits on one dataset may be given the same `shared` dict. It changes no result."""
    started = time.perf_counter()
    data = FitInputs(dataset, choose_device(settings.device), {} if shared is None else shared)
    progress(Step("Preparing the text and the links"))
    is_paper = settings.model == "lantm-paper"
    # Threads round their sums differently, which can move a document and change a name.
    with nullcontext() if is_paper or len(dataset) > _MOST_ON_ONE_THREAD else one_thread():
        if not isinstance(settings, LantmSettings):
            return _largest_first(_plain_nmf(data, settings), started)
        train = _paper().train if is_paper else partial(default.train, hyper=hyper)
        trained = train(data, settings, progress)
    if (nearest := data.nearest(settings.xi)) is not None:
        trained.weights["nearest"] = nearest
    return _largest_first(trained, started)


def transform(
    fitted: TopicFit, dataset: Dataset, settings: LantmSettings, new: NewDocuments
) -> Inference:
    """Encode the new documents beside the training ones, and keep their rows (section 3.4)."""
    weights, xi, trained = fitted.weights, settings.xi, len(dataset)
    counts = sp.vstack([dataset.counts, new.counts[:, : len(dataset.words)]], format="csr")
    links = training_links(dataset, xi, weights.get("nearest"))
    if xi:
        links = joint_links(dataset, links, new)
    else:
        links.resize(counts.shape[0], counts.shape[0])
    if "basis" not in weights:
        theta = _paper().encode(weights, counts, links, xi)
    else:
        theta = default.encode(weights, counts, links, xi, trained, _joint_vectors(dataset, new))
    return Inference(theta[trained:].numpy().take(weights["order"], axis=1))


def _joint_vectors(dataset: Dataset, new: NewDocuments) -> Floats | None:
    if dataset.sentence_vectors is None:
        return None
    lacking = np.zeros((new.counts.shape[0], dataset.sentence_vectors.shape[1]), np.float32)
    return np.vstack(
        [
            dataset.sentence_vectors,
            lacking if new.sentence_vectors is None else new.sentence_vectors,
        ]
    )


def _paper() -> ModuleType:
    """It alone needs torch_geometric, whose import takes longer than a default fit."""
    return import_module(f"{__package__}.paper")


def _plain_nmf(data: FitInputs, settings: ModelSettings) -> Trained:
    """Of the TF-IDF matrix without the links, to compare with."""
    text_only = LantmSettings(topics=settings.topics, seed=settings.seed, xi=0)
    basis = data.first_topics(text_only, DEFAULT, silent)
    theta = nmf.first_shares(data.text(), basis)
    return Trained(theta, theta, nmf.shares(basis), {}, ())


def _largest_first(trained: Trained, started: float) -> TopicFit:
    theta, text_theta, phi = (part.cpu().numpy() for part in trained[:3])
    order = np.argsort(-theta.sum(axis=0, dtype=np.float64), kind="stable")
    return TopicFit(
        theta.take(order, axis=1),
        text_theta.take(order, axis=1),
        phi[order],
        trained.weights | {"order": order},
        trained.losses,
        time.perf_counter() - started,
        describe_device(trained.theta.device),
    )
