"""Pretrained vectors as the network reads them, in training and afterwards."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from lantm_core.data.dataset import Dataset
from lantm_core.data.fit import Floats
from lantm_core.data.progress import Progress
from lantm_core.models.slda.network import word_factor
from lantm_core.models.slda.predictor import Predictor
from lantm_core.models.slda.settings import SldaSettings
from lantm_core.models.vectors import VectorsError, word_vectors

FEATURE_LENGTH = 4.0
PROBE_WORDS = 32


@dataclass(frozen=True, eq=False)
class Embedding:
    """features: (V, E), (v − centre) · scale; zero for a word with no vector. E = 0 for `none`."""

    features: Floats
    centre: Floats
    scale: float
    probe: Floats


def embed(dataset: Dataset, settings: SldaSettings, progress: Progress) -> Embedding:
    source = settings.for_language("en").vectors  # the pipeline has given it the real language
    if source == "none":
        nothing = np.zeros((len(dataset.words), 0), np.float32)
        return Embedding(nothing, nothing[0], 1.0, nothing[:0])
    vectors = word_vectors(source, list(dataset.words), progress)
    found = vectors.any(axis=1)
    if found.sum() < max(2, len(vectors) / 100):
        raise VectorsError(
            f"{source} has vectors for only {found.sum()} of the {len(vectors):,} words. "
            "Choose vectors of the documents' language."
        )
    centre = vectors[found].mean(axis=0)
    features = _centred(vectors, centre)
    scale = FEATURE_LENGTH / max(float(np.linalg.norm(features[found], axis=1).mean()), 1e-3)
    return Embedding(features * scale, centre, scale, vectors[_probed(len(vectors))])


def unseen_factor(
    predictor: Predictor, source: str, known: NDArray[np.object_], unseen: NDArray[np.object_]
) -> Floats:
    """u (U, K) for words that training never saw. Without vectors it favours no topic."""
    logits = np.zeros((len(unseen), predictor.factor.shape[1]), np.float32)
    if source != "none" and len(predictor.vector_map) and len(unseen):
        probed = known[_probed(len(known))]
        vectors = word_vectors(source, [*probed, *unseen])
        probe, vectors = vectors[: len(probed)], vectors[len(probed) :]
        if probe.shape != predictor.vector_probe.shape or not np.allclose(
            probe, predictor.vector_probe, atol=0.01
        ):
            raise VectorsError(f"{source} are not the vectors that this model was trained with.")
        logits = _centred(vectors, predictor.vector_centre) @ predictor.vector_map
    return word_factor(torch.as_tensor(logits)).numpy()


def _centred(vectors: Floats, centre: Floats) -> Floats:
    return (vectors - centre) * vectors.any(axis=1, keepdims=True)


def _probed(words: int) -> NDArray[np.intp]:
    return np.linspace(0, words - 1, PROBE_WORDS).astype(np.intp)
