"""The variational encoder: a text channel and a graph channel, mixed by ξ."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Gaussian(NamedTuple):
    """q(δ_d) = N(mean_d, diag exp(log_variance_d)). Both are (D, K)."""

    mean: Tensor
    log_variance: Tensor

    def sample(self, noise: Tensor) -> Tensor:
        """δ = μ + Σ^½ ε (eq. 8)."""
        return self.mean + (self.log_variance / 2).exp() * noise


class Encoder(nn.Module):
    """(μ_dk, ln σ²_dk) = (1 − ξ) · z_dk W + ξ · h_dk W⁽ᵍ⁾ + (0, b), alike for every topic k.

    z is the log share of k in the document's own words. h holds its log shares among the
    document's neighbours and in its wider region. Because all topics share the weights, the
    encoder can't memorise a document, and serves new ones as it is.
    """

    def __init__(self, first_weight: float = 0) -> None:
        super().__init__()
        self.text = nn.Parameter(torch.tensor([[first_weight, 0.0]]))
        self.graph = nn.Parameter(torch.tensor([[first_weight, 0.0], [0.0, 0.0]]))
        self.log_variance = nn.Parameter(torch.zeros(1))

    def forward(self, inputs: Tensor, xi: float) -> Gaussian:
        """inputs: (3, D, K), z and then h."""
        weights = torch.cat([(1 - xi) * self.text, xi * self.graph])
        mean, log_variance = torch.tensordot(weights.T, inputs, 1)
        return Gaussian(mean, log_variance + self.log_variance)
