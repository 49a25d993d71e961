"""Plain NMF of the TF-IDF matrix, without the links, to compare with."""

import time

import torch

from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import TopicFit
from lantm_core.data.progress import Progress, silent
from lantm_core.data.settings import ModelSettings
from lantm_core.models.lantm import nmf
from lantm_core.models.lantm.groundwork import Groundwork
from lantm_core.models.lantm.model import largest_first
from lantm_core.models.lantm.weights import Trained


def fit(
    dataset: Dataset, settings: ModelSettings, progress: Progress = silent, shared: object = None
) -> TopicFit:
    started, work = time.perf_counter(), Groundwork(dataset, torch.device("cpu"), {})
    text, basis = work.text(1), work.singular_basis(1, settings.topics, settings.seed)
    basis = nmf.factorise(text, basis, lambda dense, backwards: dense, silent)
    theta = nmf.shares(nmf.fold_in(text.times(basis.T), basis) * basis.sum(1))
    return largest_first(Trained(theta, theta, nmf.shares(basis), {}, ()), started)
