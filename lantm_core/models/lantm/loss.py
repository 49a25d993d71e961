"""The terms of the variational bound (eq. 7), but for the words', which is the decoder's."""

import math

from torch import Tensor
from torch.nn.functional import normalize

from lantm_core.models.lantm.network import Gaussian

_MARGIN = 1e-4  # keeps the logarithms finite at cosines of 0 and 1


def divergence(posterior: Gaussian, width: float = 1) -> Tensor:
    """Σ_d KL[q_d ‖ N(0, σ₀²I)] = ½ Σ ((σ² + μ²) / σ₀² − ln(σ² / σ₀²) − 1) (eq. 9)."""
    mean, log_variance = posterior.mean / width, posterior.log_variance - 2 * math.log(width)
    return (log_variance.exp() + mean.square() - log_variance - 1).sum() / 2


def link_log_likelihood(theta: Tensor, partners: Tensor, strangers: Tensor) -> Tensor:
    """Σ ln cos(θ, a linked θ) + ln(1 − cos(θ, a random θ)): eq. 6 on a sample. All are (B, K)."""
    linked, unlinked = ((normalize(theta) * normalize(to)).sum(1) for to in (partners, strangers))
    return ((linked + _MARGIN).log() + (1 - unlinked + _MARGIN).log()).sum()


def link_odds(xi: float) -> float:
    """How much the links count against the words: ξ / (1 − ξ), kept finite at ξ = 1."""
    return xi / (1.05 - xi)
