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
    # With sentence vectors.
    meaning_rounds: int = 2  # as smoothing_rounds: a denser graph needs fewer
    meaning_power: float = 0.1  # they spread by ξ to this power
    novelty_power: float = 2.0
    most_novelty: float = 2.0  # so that a few strays can't claim a topic
    sharpness: float = 15.0  # β, on the cosine of a text and a topic
    meaning_worth: float = 5.0  # of the shares that this gives, in words
    # For the ablation alone.
    graph_channel: bool = True
    link_loss: bool = True
    first_weight: float = 0.0  # of each channel, before training


DEFAULT = Recipe()


def neighbours_in_meaning(documents: int) -> int:
    """More than by words, since they are more often right. A small topic must still hold them."""
    return min(max(round(documents**0.5 / 3), 10), 30)
