"""A corpus on disk."""

from lantm_core.data.corpus import Corpus, ImportReport
from lantm_core.project.store import Store

_TABLES = ("documents", "links", "outside_works", "outside_citations", "duplicates")


def write_corpus(store: Store, corpus: Corpus) -> None:
    for name in _TABLES:
        store.write_table(name, getattr(corpus, name))
    if len(corpus.input_order):
        store.write_table("input_order", corpus.input_order)
    store.write_json("report", corpus.report)


def read_corpus(store: Store) -> Corpus:
    tables = {name: store.read_table(name) for name in _TABLES}
    if store.has("input_order"):
        tables["input_order"] = store.read_table("input_order")
    return Corpus(**tables, report=store.read_json("report", ImportReport))
