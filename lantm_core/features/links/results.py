"""What is published of predicted links and missed papers."""

from collections.abc import Iterator

import pandas as pd

from lantm_core.features.links.check import BLEND, link_check
from lantm_core.features.links.cited_works import missed_papers
from lantm_core.features.links.predicted import predicted_links
from lantm_core.results.printed import PrintedTable, printed
from lantm_core.results.result import TABLE, TOPICS, Feature, Need, Result, Section, Study

_OUTSIDE = Need(
    lambda study: len(study.corpus.outside_citations), "This needs the documents' reference lists."
)
_TESTED = Need(
    lambda study: link_check(study.project) is not None,
    "Press Test on my documents, under Predicted links on the Links page.",
)


def _printed_check(study: Study, table: pd.DataFrame) -> PrintedTable:
    measures = {"recall_at_10": "Recall at 10", "auc": "AUC", "ap": "Average precision"}
    cells = table[list(measures)].map("{:.2f}".format).rename(columns=measures)
    cells.insert(0, "Ranked by", table["method"])
    return printed(cells, {"Ranked by": 1} | dict.fromkeys(measures.values(), 0))


def check_verdict(table: pd.DataFrame) -> str:
    """Without its full stop."""
    recalls = table.set_index("method")["recall_at_10"]
    rivals = recalls.drop(BLEND)
    return (
        f"For {table['tested'].iloc[0]:,} citations that were hidden from training, the hidden "
        f"document was among the ten suggested in {recalls[BLEND]:.0%} of cases. The best of the "
        f"simpler rankings, {rivals.idxmax()}, reached {rivals.max():.0%}"
    )


def _check_methods(study: Study) -> Iterator[str]:
    yield (
        "Missing citations were predicted by a logistic regression, with weights fixed on other "
        "collections, over two documents' words, the paths of links between them and their topic "
        "shares. To test it, one citation of each well-linked document was hidden and the model "
        "was trained again."
    )


PREDICTED_LINKS = Result(
    "predicted_links",
    "Predicted links",
    lambda study: predicted_links(study.project),
    [TOPICS],
    in_run=True,
)
MISSED_PAPERS = Result(
    "missed_papers",
    "Papers you missed",
    lambda study: missed_papers(study.project),
    [TOPICS, _OUTSIDE],
)
LINK_CHECK = Result(
    "link_check",
    "Recovery of hidden citations",
    lambda study: link_check(study.project),
    [TOPICS, _TESTED],
    Section.CHECKS,
    printed=_printed_check,
    caption=lambda study: (
        "Recall at 10 is how often a hidden citation was among a document's ten suggestions. AUC "
        "and average precision set hidden citations against as many unlinked pairs; chance is 0.5."
    ),
    findings=lambda _, table: [f"{check_verdict(table)} ({TABLE})."],
    methods=_check_methods,
)
FEATURE = Feature([PREDICTED_LINKS, MISSED_PAPERS, LINK_CHECK])
