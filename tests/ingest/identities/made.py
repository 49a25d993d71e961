"""A corpus with only the columns that a test gives, as an older project may have."""

import pandas as pd

from lantm_core.core.corpus import Corpus
from lantm_core.ingest.identities.members import members


def corpus_with(**columns):
    ids = {"id": range(len(next(iter(columns.values()))))}
    return Corpus(pd.DataFrame(ids | columns).astype("str"))


def counts(corpus, kind):
    return members(corpus, kind).value_counts().to_dict()
