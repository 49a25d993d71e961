"""Citation searching: outside works that the included papers cite or are cited by."""

from io import BytesIO
from typing import ClassVar

import pandas as pd

from lantm_core.core.errors import LantmError
from lantm_core.core.progress import Progress
from lantm_core.features.data.openalex_tasks import OpenAlexTask, connect
from lantm_core.features.data.tasks import add_to_draft
from lantm_core.features.screening.review import Review
from lantm_core.features.screening.stored import changing_review, open_review, screening_store
from lantm_core.ingest.openalex.cited_works import fetch_titles, works_citing, write_cited_works
from lantm_core.project.drafts import Draft, open_draft
from lantm_core.project.workspace import Workspace

_MOST_SUGGESTED = 200
_DETAILS = ["doi", "title", "authors", "year"]


def suggested_works(draft: Draft, review: Review) -> pd.DataFrame:
    """As `outside_works`, and how many included papers each is `cited_by` and `cites`."""
    corpus, store = review.corpus, screening_store(draft)
    cites = corpus.outside_citations
    counts = cites["work"][cites["document"].isin(review.rows(True))].value_counts()
    counts = counts.sort_index().nlargest(_MOST_SUGGESTED)
    works = corpus.outside_works.iloc[counts.index].assign(cited_by=counts.to_numpy(), cites=0)
    if store.has("titles"):
        fetched = store.read_table("titles").set_index("reference").reindex(works["reference"])
        is_bare = works["title"].eq("").to_numpy() & fetched["title"].notna().to_numpy()
        for name in _DETAILS:
            works.loc[is_bare, name] = fetched[name].to_numpy()[is_bare]
    if store.has("citing"):
        works = pd.concat([works, store.read_table("citing").assign(cited_by=0)])
    known = corpus.documents
    is_inside = works["reference"].isin(known["id"]) | works["doi"].isin(set(known["doi"]) - {""})
    works = works[~is_inside]
    same = works.groupby(works["doi"].where(works["doi"].ne(""), works["reference"]).to_numpy())
    works = same.first().assign(cited_by=same["cited_by"].max(), cites=same["cites"].max())
    order = (works["cited_by"] + works["cites"]).sort_values(ascending=False, kind="stable").index
    return works.loc[order[:_MOST_SUGGESTED]].reset_index(drop=True)


class CitationSearchTask(OpenAlexTask):
    """The works that cite the included papers, and the titles of those that they cite."""

    title: ClassVar[str] = "Searching citations"

    draft: str

    def run(self, workspace: Workspace, progress: Progress) -> None:
        draft = open_draft(workspace, self.draft)
        review, store = open_review(draft), screening_store(draft)
        with connect(workspace, self.key) as client:
            citing = works_citing(client, review.corpus, review.rows(True), progress)
            store.write_table("citing", citing)
            works = suggested_works(draft, review)
            titles = fetch_titles(client, works[works["title"].eq("")], progress)
        titles = titles.assign(reference=works["reference"])
        if store.has("titles"):
            titles = pd.concat([store.read_table("titles"), titles])
        store.write_table("titles", titles.drop_duplicates("reference"))


class AddFoundTask(OpenAlexTask):
    """works: the reference and the DOI of each."""

    title: ClassVar[str] = "Adding papers"

    draft: str
    works: tuple[tuple[str, str], ...]

    def run(self, workspace: Workspace, progress: Progress) -> None:
        draft, file = open_draft(workspace, self.draft), BytesIO()
        works = pd.DataFrame(self.works, columns=["reference", "doi"], dtype="str")
        with connect(workspace, self.key) as client:
            found = write_cited_works(client, draft.corpus, works, file, progress)
        if not found:
            raise LantmError(
                "OpenAlex doesn't know these works, or the collection has them already. A work "
                "that was cited without a DOI can't be fetched."
            )
        number = 1 + sum(bool(one.cited_works) for one in draft.corpus.report.files)
        name = f"citation search {number}.jsonl"
        enlarged = add_to_draft(workspace, draft, name, file.getvalue(), progress)
        with changing_review(enlarged) as review:
            review.log.cited += review.index.papers[len(draft.corpus) :]
