"""What gradient descent learns: the word factor u, the label weights W_s, and the head."""

from collections.abc import Iterable
from itertools import pairwise

import torch
from torch import Tensor, nn

HIDDEN = 50
DROPOUT = 0.5
# σ starts on its lower, exponential tail, from where a word can favour a topic eightfold.
FACTOR_BIAS = -2.0
FACTOR_FLOOR = 1e-6


class Network(nn.Module):
    def __init__(
        self, words: int, dimensions: int, topics: int, outputs: int, generator: torch.Generator
    ) -> None:
        super().__init__()
        self.vector_map = nn.Parameter(torch.zeros(dimensions, topics))
        self.offsets = nn.Parameter(torch.zeros(words, topics))
        self.log_label_weights = nn.Parameter(torch.zeros(topics))  # so W_s stays positive
        self.layers = nn.ParameterList(  # the last row of each is its bias
            (2 * torch.rand(inputs + 1, size, generator=generator) - 1) / inputs**0.5
            for inputs, size in pairwise((topics, HIDDEN, HIDDEN, outputs))
        )

    def factor(self, vectors: Tensor, words: Tensor | slice) -> Tensor:
        """u_w = σ(W_C v_w + b_w) for `words` (eq. 17, with an offset b of each word's own). (U, K).

        The paper's Norm_K is left out: it cancels when the message is normalised.
        """
        return word_factor(vectors[words] @ self.vector_map + self.offsets[words])


def word_factor(logits: Tensor) -> Tensor:
    return torch.sigmoid(logits + FACTOR_BIAS) + FACTOR_FLOOR


def head(layers: Iterable[Tensor], shares: Tensor, noise: torch.Generator | None = None) -> Tensor:
    """score = S_C tanh(S_B tanh(S_A (Kθ − 1) + T_A) + T_B) + T_C (eq. 7). (B, K) → (B, C)."""
    *hidden_layers, last = layers
    values = shares * shares.shape[1] - 1
    for layer in hidden_layers:
        values = torch.addmm(layer[-1], values, layer[:-1]).tanh()
        if noise is not None:
            values = dropped(values, DROPOUT, noise)
    return torch.addmm(last[-1], values, last[:-1])


def dropped(values: Tensor, rate: float, noise: torch.Generator) -> Tensor:
    """Dropout, drawn on the CPU so that every device drops the same values."""
    kept = torch.rand(values.shape, generator=noise) >= rate
    return values * (kept.to(values.device) / (1 - rate))
