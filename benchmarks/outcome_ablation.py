"""What each part of NA-WE-SLDA adds to its predictions, and what it does to its topics."""

from typing import Any

from benchmarks.outcome_accuracy import arguments, print_means
from benchmarks.outcome_splits import split
from lantm_core.analysis.outcomes.measures import score
from lantm_core.analysis.topics.building import view_topics

_NO_FACTOR = {"vectors": "none", "word_offsets": False}
VARIANTS: dict[str, dict[str, Any]] = {
    "LDA and the head": _NO_FACTOR | {"eta": 0},
    "+ labels (η = 0.05)": _NO_FACTOR | {"label_weights": False},
    "+ W_s": _NO_FACTOR,
    "+ vectors (the paper's model)": {"word_offsets": False},
    "+ word offsets (the default)": {},
    "default without labels": {"eta": 0},
    "default without vectors": {"vectors": "none"},
}


def main() -> None:
    options = arguments(__doc__, ["subjectivity", "amazon_apps_binary"])
    for name in options.corpora:
        rows: list[dict[str, float | str]] = []
        for seed in range(options.seeds):
            data = split(options.data, name, seed, options.size)
            for variant, changes in VARIANTS.items():
                fit, guess = data.run(**changes)
                npmi = view_topics(fit, data.dataset).coherence.mean()
                rows.append({"model": variant, **score(data.truth, guess), "npmi": npmi})
        print_means(name, rows)


if __name__ == "__main__":
    main()
