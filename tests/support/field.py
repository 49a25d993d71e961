"""A planted collection with the fields of a database's export."""

from dataclasses import replace

import numpy as np

PLACES = (
    "Duke Univ, Durham, NC 27708 USA",
    "Univ Leeds, Leeds, England; Tsinghua Univ, Beijing, Peoples R China",
    "Univ Glasgow, Glasgow, Scotland; Univ Oxford, Oxford, England",
    "Natl Univ Singapore, Singapore, Singapore",
    "",
)
LONG_JOURNAL = (
    "PROCEEDINGS OF THE 51ST TECHNICAL SYMPOSIUM ON OCEANS, PLANETS AND GARDENS (OPG 2020)"
)


def with_details(run):
    """Document d has the address PLACES[d % 5] and d citations."""
    size = len(run.corpus)
    documents = run.corpus.documents.assign(
        times_cited=[str(row) for row in range(size)],
        affiliations=np.resize(PLACES, size),
        authors=np.resize(["Lee, AB; Chen, B", "Lee A.B.", "Müller, K; Chen, B; Roy, C"], size),
        author_keywords=np.resize(["Deep-sea vents; tides", "deep sea vent", "Orbits"], size),
        document_type=np.resize(["Article", "Article", "Review", "Article"], size),
    )
    documents.loc[::7, "journal"] = LONG_JOURNAL
    return replace(run, corpus=replace(run.corpus, documents=documents))
