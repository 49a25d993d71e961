"""The works outside the corpus that each topic's documents cite most."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lantm_core.data.corpus import Corpus
from lantm_core.data.topics import Topics

PER_TOPIC = 25


def missed_works(corpus: Corpus, topics: Topics, per_topic: int = PER_TOPIC) -> pd.DataFrame:
    """topic, rank, work (a row of `outside_works`), citations and all_citations.

    `citations` come from the documents whose main topic it is. Between equals, the work goes first
    whose citing documents hold more of the topic.
    """
    documents, works = corpus.outside_citations[["document", "work"]].to_numpy(np.int64).T
    cites = pd.DataFrame(
        {
            "topic": topics.main_numbers[documents],
            "work": works,
            "weight": topics.theta.max(axis=1)[documents],
        }
    )
    found = cites.groupby(["topic", "work"])["weight"].agg(citations="size", weight="sum")
    found = found.reset_index().sort_values(
        ["topic", "citations", "weight"], ascending=[True, False, False]
    )
    found = found.groupby("topic").head(per_topic).drop(columns="weight").reset_index(drop=True)
    found.insert(1, "rank", found.groupby("topic").cumcount() + 1)
    return found.assign(all_citations=np.bincount(works)[found["work"]])


def citing_documents(corpus: Corpus, works: pd.Series) -> list[NDArray[np.int64]]:
    """For each work, the rows of the documents that cite it, in order."""
    cites = corpus.outside_citations
    cites = cites[cites["work"].isin(works)].sort_values("document")
    documents, places = cites["document"].to_numpy(), cites.groupby("work").indices
    return [documents[places[work]] for work in works]
