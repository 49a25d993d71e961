"""NA-WE-SLDA on test documents, beside linear models on TF-IDF and tomotopy's sLDA."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
import tomotopy
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.corpora import token_lists
from benchmarks.outcome_splits import CORPORA, Split, split
from lantm_core.analysis.outcomes.baselines import majority_guess, tfidf_guess
from lantm_core.analysis.outcomes.measures import Values, score
from lantm_core.data.outcomes import Role
from lantm_core.data.settings.vectors import ENGLISH_VECTORS
from lantm_core.numerics.matrices import tfidf

GIBBS_SWEEPS = 200


def guesses(data: Split) -> Iterator[tuple[str, Values]]:
    dataset, tested = data.dataset, data.roles == Role.TEST
    counts = sp.vstack([dataset.counts, data.new.counts[:, : len(dataset.words)]], "csr")
    task = (data.outcome.values, data.roles, len(data.outcome.classes))
    yield "NA-WE-SLDA", data.run()[1]
    yield "TF-IDF, our words", tfidf_guess(tfidf(counts, dataset.idf), *task)[tested]
    if data.settings.vectors == ENGLISH_VECTORS:  # scikit-learn can't find Japanese words
        plain = TfidfVectorizer(sublinear_tf=True, min_df=2).fit(data.texts[: len(dataset)])
        features = plain.transform(data.texts)
        yield "TF-IDF, scikit-learn's words", tfidf_guess(features, *task)[tested]
    yield "tomotopy sLDA", tomotopy_guess(data, token_lists(replace(dataset, counts=counts)))
    yield "majority", majority_guess(*task)[tested]


def tomotopy_guess(data: Split, tokens: list[list[str]]) -> Values:
    """One linear response for a number, one binary one for two classes, else one for each."""
    values, classes = data.outcome.values, len(data.outcome.classes)
    responses = np.eye(classes)[values.astype(int)] if classes else values[:, None]
    responses = responses[:, -1:] if classes == 2 else responses
    kinds = ("b" if classes else "l") * responses.shape[1]
    model = tomotopy.SLDAModel(k=data.settings.topics, vars=kinds, seed=data.settings.seed)
    for row in np.flatnonzero(data.roles == Role.TRAIN):
        if tokens[row]:
            model.add_doc(tokens[row], responses[row].tolist())
    model.train(GIBBS_SWEEPS, workers=1)
    anything = [model.used_vocabs[0]]
    new = [
        model.make_doc(tokens[row] or anything) for row in np.flatnonzero(data.roles == Role.TEST)
    ]
    model.infer(new, iterations=50, workers=1)
    guess = np.array([model.estimate(document) for document in new])
    if classes == 2:
        return np.hstack([1 - guess, guess])
    return guess / guess.sum(axis=1, keepdims=True) if classes else guess


def arguments(description: str | None, corpora: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=corpora)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--size", type=int, help="fewer rows in each part, for a quick look")
    return parser.parse_args()


def print_means(name: str, rows: list[dict[str, float | str]]) -> None:
    """A Markdown table of each model's mean ± standard deviation over the seeds."""
    groups = pd.DataFrame(rows).groupby("model", sort=False)
    means, spreads = groups.mean(), groups.std().fillna(0)
    print(f"\n| {name} | {' | '.join(means)} |\n|---|{'---:|' * means.shape[1]}")
    for model in means.index:
        cells = zip(means.loc[model], spreads.loc[model], strict=True)
        print(f"| {model} | {' | '.join(f'{m:.3f} ± {s:.3f}' for m, s in cells)} |", flush=True)


def main() -> None:
    options = arguments(__doc__, list(CORPORA))
    for name in options.corpora:
        rows: list[dict[str, float | str]] = []
        for seed in range(options.seeds):
            data = split(options.data, name, seed, options.size)
            rows += [{"model": model, **score(data.truth, guess)} for model, guess in guesses(data)]
        print_means(name, rows)


if __name__ == "__main__":
    main()
