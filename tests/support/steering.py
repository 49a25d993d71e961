"""Collections on which the right answer to each kind of steering is known."""

import numpy as np
import pandas as pd

from lantm_core.core.progress import silent
from lantm_core.features.tuning.tasks import AdoptTask
from tests.support.planted import THEMES, WORDS_PER_THEME

LETTERS = [chr(ord("a") + place) for place in range(WORDS_PER_THEME)]


def themed_documents(sizes, twins=(), seed=0, length=40):
    """`sizes[t]` documents on THEMES[t]. The two themes of `twins` share half of their words."""
    rng = np.random.default_rng(seed)
    themes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    weights = 1 / np.arange(2, WORDS_PER_THEME + 2)
    texts = []
    for own in themes:
        stems = np.array(THEMES, object)[
            np.where(rng.random(length) < 0.75, own, rng.choice(themes, length))
        ]
        stems[(own in twins) & (rng.random(length) < 0.5)] = "twin"
        texts.append(" ".join(stems + rng.choice(LETTERS, length, p=weights / weights.sum())))
    return pd.DataFrame(
        {
            "id": [f"d{row}" for row in range(len(themes))],
            "title": [" ".join(text.split()[:4]) for text in texts],
            "text": texts,
            "doi": [f"10.1000/d{row}" for row in range(len(themes))],
            "year": 2000 + np.arange(len(themes)) % 20,
            "label": np.array(THEMES)[themes],
        }
    )


def topic_of(model, documents, theme):
    """The number of the topic that leads most of a theme's documents."""
    return int(main_topics(model, documents[documents["label"] == theme]).mode()[0])


def main_topics(model, documents):
    return documents["id"].map(model.document_topics.set_index("id")["main_topic"])


def f1(model, documents, theme, topic):
    found, wanted = main_topics(model, documents).eq(topic), documents["label"].eq(theme)
    return 2 * (found & wanted).sum() / (found.sum() + wanted.sum())


def adopt_cell(workspace, project, weight, topics, grid=None):
    """As "Use this setting" does, and then "Go on without them" if a decision would be lost."""
    AdoptTask(project=project.id, weight=weight, topics=topics, grid=grid).run(workspace, silent)
    if asked := AdoptTask.question(project):
        AdoptTask(**asked).run(workspace, silent)
    return workspace.current()
