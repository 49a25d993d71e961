"""The `lantm-paper` preset: the equations as Wang, Li and Ouyang (IJCAI 2021) print them."""

from collections.abc import Iterator

import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, normalize

from lantm_core.data.progress import Progress
from lantm_core.errors import LantmError
from lantm_core.models.kernels import Sparse, word_log_likelihood
from lantm_core.models.lantm.graph import symmetrically_normalised, training_links
from lantm_core.models.lantm.groundwork import Groundwork
from lantm_core.models.lantm.loss import divergence, link_log_likelihood
from lantm_core.models.lantm.network import AssistedLayer, Gaussian, initialised
from lantm_core.models.lantm.settings import LantmSettings
from lantm_core.models.lantm.training import minimise
from lantm_core.models.lantm.weights import Trained, Weights, encoder_weights, load_encoder

MOST_DOCUMENTS = 5_000
_HIDDEN, _EPOCHS, _RATE = 64, 200, 0.01


class PaperEncoder(nn.Module):
    """Three sigmoid layers in each channel, and sigmoid heads on the MLP's (eq. 10 to 13)."""

    def __init__(self, words: int, topics: int) -> None:
        super().__init__()
        self.mlp = nn.Linear(words, _HIDDEN)
        self.gcn = nn.Linear(words, _HIDDEN, bias=False)
        self.layers = nn.ModuleList(AssistedLayer(_HIDDEN, torch.sigmoid) for _ in range(2))
        self.head = nn.Linear(_HIDDEN, 2 * topics)

    def forward(self, counts: Sparse, adjacency: Sparse, xi: float) -> Gaussian:
        z = torch.sigmoid(counts @ self.mlp.weight.T + self.mlp.bias)
        h = torch.sigmoid(adjacency @ (counts @ self.gcn.weight.T))
        for layer in self.layers:
            z, h = layer(z, h, adjacency, xi)
        mean, variance = self.head(z).chunk(2, dim=1)
        return Gaussian(torch.sigmoid(mean), logsigmoid(variance))


def train(work: Groundwork, settings: LantmSettings, progress: Progress) -> Trained:
    dataset, device, xi = work.dataset, work.device, settings.xi
    if len(dataset) > MOST_DOCUMENTS:
        raise LantmError(
            f"lantm-paper compares every pair of documents, so it takes at most "
            f"{MOST_DOCUMENTS:,}, and this corpus has {len(dataset):,}. Use the model 'lantm'."
        )
    links, words = training_links(dataset, xi, work.nearest(xi)), len(dataset.words)
    counts, adjacency = Sparse.from_scipy(dataset.counts, device), _normalised(links, device)
    linked = torch.as_tensor((links + sp.eye(len(dataset))).astype(bool).toarray(), device=device)
    generator = torch.Generator(device).manual_seed(settings.seed)
    encoder = initialised(lambda: PaperEncoder(words, settings.topics), settings.seed, device)
    logits = nn.Parameter(torch.randn(settings.topics, words, generator=generator, device=device))

    def bounds() -> Iterator[Tensor]:
        while True:
            posterior = encoder(counts, adjacency, xi)
            noise = torch.randn(posterior.mean.shape, generator=generator, device=device)
            theta = posterior.sample(noise).softmax(1)
            fit = word_log_likelihood(counts, theta, logits.softmax(1).T)
            if xi:
                unit = normalize(theta)
                fit = fit + link_log_likelihood(unit @ unit.T, linked)
            yield (divergence(posterior) - fit) / len(dataset)

    optimiser = torch.optim.Adam([*encoder.parameters(), logits], lr=_RATE, fused=True)
    losses = minimise(bounds(), optimiser, _EPOCHS, None, progress)
    theta, text_theta = (_theta(encoder, counts, adjacency, weight) for weight in (xi, 0))
    return Trained(theta, text_theta, logits.detach().softmax(1), encoder_weights(encoder), losses)


def encode(weights: Weights, counts: sp.csr_matrix, links: sp.csr_matrix, xi: float) -> Tensor:
    cpu = torch.device("cpu")
    encoder = initialised(lambda: PaperEncoder(counts.shape[1], len(weights["order"])), 0, cpu)
    load_encoder(encoder, weights)
    return _theta(encoder, Sparse.from_scipy(counts, cpu), _normalised(links, cpu), xi)


@torch.no_grad()
def _theta(encoder: PaperEncoder, counts: Sparse, adjacency: Sparse, xi: float) -> Tensor:
    posterior: Gaussian = encoder(counts, adjacency, xi)
    return posterior.mean.softmax(1)


def _normalised(links: sp.csr_matrix, device: torch.device) -> Sparse:
    """Π̃, without the self-loops that the default adds."""
    return symmetrically_normalised(Sparse.from_scipy(links, device))
