"""What each figure shows, in print and in the report."""

from lantm_core.analysis.map.thinning import MOST_LINKS, MOST_POINTS
from lantm_core.analysis.topics.relevance import DEFAULT_WEIGHT
from lantm_core.data.settings.sweep import SYMBOLS
from lantm_core.project.layouts import has_layout
from lantm_core.project.project import Project
from lantm_core.tuning.scores import Sweep

TOPIC_WORDS = (
    f"Each topic's share of the collection, and its most relevant words (λ = {DEFAULT_WEIGHT}). "
    "Bars are the words' probabilities, scaled within each topic."
)
TRENDS = (
    "Each topic's mean share by year, with a 95% interval. ▲ and ▼ mark the topics whose linear "
    "trend differs from zero, after a Bonferroni correction."
)
FLOW = (
    "Citations between topics, by each document's main topic. A dot's area is the share of the "
    "row's citations that go to the column."
)
DENDROGRAM = (
    "The topics, joined by average linkage. Similarity is the mean of the cosine between two "
    "topics' words and that between their documents. Larger dots are larger topics."
)


def document_map(project: Project) -> str:
    corpus = project.run.corpus
    layout = (
        "placed by UMAP of their topic shares"
        if has_layout(project, "umap")
        else "gathered by topic, each leaning towards its other topics"
    )
    caption = f"The {len(corpus):,} documents, {layout}, and coloured by main topic."
    if len(corpus) > MOST_POINTS:
        caption += f" A sample of {MOST_POINTS:,} is drawn."
    if len(corpus.links) > MOST_LINKS:
        return f"{caption} Lines are a sample of the links, favouring short ones."
    return caption + " Lines are links." * (len(corpus.links) > 0)


def tuning(axis: str) -> str:
    return (
        f"Scores against {SYMBOLS[axis]}. Lines are means over seeds, and bands their range. "
        "Coherence is measured in the corpus itself."
    )


def varied_axes(sweep: Sweep) -> list[str]:
    """Those that are worth a figure."""
    return [axis for axis in sweep.axes if sweep.fits[axis].nunique() > 1]
