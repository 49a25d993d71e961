"""BibTeX for the works that a methods paragraph cites."""

from lantm_core.models import MODELS
from lantm_core.models.description import read_references

# How the paragraph cites each entry of references.bib. A model brings its own.
CITED = {
    "sievert2014ldavis": "Sievert and Shirley, 2014",
    "lau2014coherence": "Lau et al., 2014",
    "mcinnes2018umap": "McInnes et al., 2018",
}


def bibtex(paragraph: str) -> str:
    entries = {m: entry for model in MODELS.values() for m, entry in model.references.items()}
    entries |= read_references(__package__, CITED)
    return "\n".join(f"{entry}\n" for mention, entry in entries.items() if mention in paragraph)
