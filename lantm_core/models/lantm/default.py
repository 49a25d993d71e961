"""The default preset: start from NMF, centre each prior on it, then train the encoder and φ."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from lantm_core.data.progress import Progress
from lantm_core.models.kernels import Sparse, word_log_likelihood
from lantm_core.models.lantm import loss, start
from lantm_core.models.lantm.batches import (
    FEWEST_DOCUMENTS,
    Batch,
    View,
    batch_size,
    batches,
    whole_view,
)
from lantm_core.models.lantm.graph import Graph
from lantm_core.models.lantm.groundwork import Groundwork
from lantm_core.models.lantm.network import Encoder, initialised, proportions
from lantm_core.models.lantm.nmf import fold_in, shares
from lantm_core.models.lantm.prior import Prior
from lantm_core.models.lantm.recipe import Recipe
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.models.lantm.training import minimise
from lantm_core.models.lantm.weights import Trained, Weights, encoder_weights, load_encoder
from lantm_core.numerics.matrices import tfidf

_BACKGROUND = 0.5
_ENCODER_RATE, _PHI_RATE = 0.01, 0.001
_TOLERANCE = 0.03


@dataclass(frozen=True, eq=False)
class _Reading:
    """What the first topics H make of each text: XHᵀ and the loadings W, both (D, K)."""

    basis: Tensor
    evidence: Tensor
    loadings: Tensor

    @classmethod
    def of(cls, text: Sparse, basis: Tensor) -> "_Reading":
        evidence = text.times(basis.T)
        return cls(basis, evidence, fold_in(evidence, basis))

    def view(self, prior: Prior, graph: Graph, xi: float, trained: int) -> View:
        own = shares(self.loadings)
        centres = prior.centres(self.evidence, own, self.basis, graph, xi, trained)
        return whole_view(centres, own, graph)


def train(work: Groundwork, settings: LantmSettings, progress: Progress, recipe: Recipe) -> Trained:
    xi, documents = settings.xi, len(work.dataset)
    text, graph = work.text(recipe.idf_power), work.graph(xi)
    begin = partial(work.singular_basis, recipe.idf_power, seed=settings.seed)
    basis = start.first_topics(text, graph, begin, settings.topics, recipe.smoothing * xi, progress)
    reading = _Reading.of(text, basis)
    whole = reading.view(recipe.prior, graph, xi, documents)
    first = start.first_phi(text, basis, reading.loadings, whole.centres, recipe)
    size = batch_size(text, settings.topics, recipe.batch_bytes)
    while True:
        try:
            encoder, phi, losses = _learn(
                whole, text, graph, first, size, settings, recipe, progress
            )
            break
        except torch.OutOfMemoryError:
            size = min(size, documents) // 2
            if size < FEWEST_DOCUMENTS:
                raise
    alone = reading.view(recipe.prior, work.graph(0), 0, documents) if xi else whole
    weights = encoder_weights(encoder) | {
        "basis": basis.cpu().numpy(),
        "idf": work.dataset.idf**recipe.idf_power,
        "prior": np.array(astuple(recipe.prior)),
    }
    return Trained(_theta(encoder, whole, xi), _theta(encoder, alone, xi), phi, weights, losses)


def encode(
    weights: Weights, counts: sp.csr_matrix, links: sp.csr_matrix, xi: float, trained: int
) -> Tensor:
    """θ of the `trained` documents and those after them, from stored weights."""
    basis = torch.tensor(weights["basis"])
    encoder = initialised(lambda: Encoder(len(basis)), 0, basis.device)
    load_encoder(encoder, weights)
    reading = _Reading.of(Sparse.from_scipy(tfidf(counts, weights["idf"]), basis.device), basis)
    prior, graph = Prior(*weights["prior"].tolist()), Graph.from_links(links, basis.device)
    return _theta(encoder, reading.view(prior, graph, xi, trained), xi)


@torch.no_grad()
def _theta(encoder: Encoder, view: View, xi: float) -> Tensor:
    return proportions(view.centres, encoder(view.own, view.around, view.adjacency, xi).mean)


def _learn(
    whole: View,
    text: Sparse,
    graph: Graph,
    first_phi: Tensor,
    size: int,
    settings: LantmSettings,
    recipe: Recipe,
    progress: Progress,
) -> tuple[Encoder, Tensor, tuple[float, ...]]:
    device, xi = first_phi.device, settings.xi
    generator = torch.Generator(device).manual_seed(settings.seed)
    encoder = initialised(lambda: Encoder(settings.topics), settings.seed, device)
    nn.init.zeros_(encoder.head.weight)
    logits, common = nn.Parameter(first_phi.log()), start.unigram(text)
    # Words are scored against the unigram u, whose own loss is added back as one constant: the
    # bound is the same, but it no longer jumps with the documents that a batch happens to hold.
    constant = -recipe.word_weight * text.times(common.log().T).mean()

    def bound(batch: Batch) -> Tensor:
        view, count = batch.view, batch.words.shape[0]
        posterior = encoder(view.own, view.around, view.adjacency, xi)
        sampled = proportions(view.centres, posterior.sample(batch.noise))
        theta, partners = sampled[:count], embedding(batch.partners, sampled)
        strangers = embedding(batch.strangers, sampled)
        lift = (1 - _BACKGROUND) * logits.softmax(1) / common + _BACKGROUND
        words = word_log_likelihood(batch.words, theta, lift.T)
        links = loss.sampled_link_log_likelihood(theta, partners, strangers)
        fit = recipe.word_weight * words + recipe.link_weight * xi * links
        return constant - fit / count + loss.divergence(posterior) / len(sampled)

    groups: list[dict[str, Any]] = [
        {"params": list(encoder.parameters())},
        {"params": [logits], "lr": _PHI_RATE},
    ]
    optimiser = torch.optim.Adam(groups, lr=_ENCODER_RATE, fused=True)
    stream: Iterator[Tensor] = map(bound, batches(whole, text, graph, size, generator))
    losses = minimise(stream, optimiser, recipe.most_steps, _TOLERANCE, progress)
    return encoder, logits.detach().softmax(1), losses
