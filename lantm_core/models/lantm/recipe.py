"""The constants of the default model. They are not settings: only the ablation varies them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    # The first topics.
    smoothing_rounds: int = 4  # of averaging the texts over the links
    most_sweeps: int = 40
    background: float = 0.3  # the evenness from which a topic is no theme
    firmness: float = 6.0  # λ: how much more a refit's starting topic counts than the texts do
    # Reading each text on its own.
    word_prior: float = 0.15  # β, added to each word's count in a topic of average size
    topic_prior: float = 0.02  # α, added to each topic's count in a document
    reading_steps: int = 5
    # The encoder.
    reach: float = 0.95  # the chance that a walk into a document's region goes on
    reach_rounds: int = 10
    floor: float = 0.01  # added to a share before its logarithm is taken
    # Its training.
    sample: int = 1500  # documents: the encoder has too few weights to need more
    most_steps: int = 25
    prior_width: float = 3.0  # σ₀ in δ ~ N(0, σ₀²I)
    # The last look at each document's words.
    refining_steps: int = 3
    trust: float = 10.0  # the worth of the encoder's θ, in words
    # The words that describe a topic.
    doubt: float = 1.5  # in documents
    # For the ablation alone.
    graph_channel: bool = True
    link_loss: bool = True
    first_weight: float = 0.0  # of each channel, before training


DEFAULT = Recipe()
