"""Which authors are one person."""

import json
import random
from collections import Counter

import pandas as pd
import pytest

from lantm_core.core.corpus import Corpus
from lantm_core.ingest.identities import people
from lantm_core.ingest.identities.authors import is_group, ris_name, short_name
from lantm_core.ingest.identities.members import Join, Part, members, mentions
from lantm_core.ingest.importing import import_corpus
from tests.ingest.identities.made import corpus_with, counts
from tests.support.papers import table

PEKING, FUDAN = "Peking Univ, Beijing, Peoples R China", "Fudan Univ, Shanghai, Peoples R China"
ORCID, OTHER_ORCID = "0000-0001-0000-0001", "0000-0001-0000-000X"


def sizes(surname, **columns):
    found = counts(corpus_with(**columns), "author")
    return sorted((n for name, n in found.items() if name.split()[0] == surname), reverse=True)


@pytest.mark.parametrize(
    ("authors", "wanted"),
    [
        (["Okoro, Chidi", "Okoro, C.", "C. Okoro", "OKORO C"], [4]),
        (["Okoro, Chidi", "Okoro, Chidi B."], [2]),
        (["Dr. Chidi Okoro", "Chidi Okoro, PhD", "Okoro Jr., C."], [3]),
        (["Okoro, Chidi", "Okoro, Carol", "Okoro, C"], [1, 1, 1]),
        (["Okoro, Chidi; Berg, A", "Okoro, Carol; Lund, B", "Okoro, C; Lund, B"], [2, 1]),
        (["Okoro, C; Berg, A", "Okoro, CB; Lund, B"], [1, 1]),
        (["Okoro, C; Berg, A", "Okoro, CB; Berg, A"], [2]),
        (["Okoro, CA; Berg, A", "Okoro, CB; Berg, A"], [1, 1]),
        (["Okoro, Chidi; Okoro, C", "Okoro, Chidi"], [2, 1]),
        (["Okoro, Niko; Berg, A; Lund, B", "Okoro, Nico; Berg, A; Lund, B"], [2]),
        (["Okoro, Niko; Berg, A", "Okoro, Nico; Lund, B"], [1, 1]),
        (["Okoro, Mario; Berg, A; Lund, B", "Okoro, Maria; Berg, A; Lund, B"], [1, 1]),
    ],
)
def test_given_names_and_then_co_authors_decide(authors, wanted):
    assert sizes("Okoro", authors=authors) == wanted


def test_spellings_of_one_name_are_joined():
    gao = ["Gao, Zhenwu", "Gao, Zhen-Wu", "Zhen Wu Gao", "Gao, ZW", "Gao Z."]
    others = [
        "Müller, Karin",
        "Müller, Karin",
        "Mueller, Karin",
        "Garcia Magro, Ana",
        "Ana Garcia Magro",
    ]
    assert sorted(counts(corpus_with(authors=gao + others), "author").values()) == [2, 3, 5]


def test_a_name_that_many_have_needs_a_co_author_or_an_institution():
    authors = [
        "Li, J; Berg, A",
        "Li, J; Lund, B",
        "Li, J; Berg, A",
        "Li, J; Wang, Y",
        "Li, J; Wang, Y",
    ]
    places = [PEKING, PEKING, "Univ Oslo, Oslo, Norway", FUDAN, "Univ Lima, Lima, Peru"]
    found = counts(corpus_with(authors=authors, affiliations=places), "author")
    assert {name: n for name, n in found.items() if name.startswith("Li ")} == {
        "Li J (Peking University)": 3,
        "Li J (Fudan University)": 1,
        "Li J (University of Lima)": 1,
    }
    assert sizes("Li", authors=["Li, Zhenwu"] * 2, affiliations=[PEKING, FUDAN]) == [2]


def test_ids_outweigh_names():
    authors = ["Lund, Anna", "Lund, Anna", "Berg-Lund, Anna", "Lund, Anna"]
    ids = [f"Lund, Anna/{ORCID}", f"Lund, Anna/{OTHER_ORCID}", f"Lund, A./{ORCID}"]
    found = counts(corpus_with(authors=authors, author_ids=[*ids, ids[0]]), "author")
    assert sorted(found.values()) == [1, 3]


@pytest.mark.parametrize(
    ("name", "each", "wanted"),
    [("Okoro, C", 4, [8]), ("Okoro, C", 2, [2, 2]), ("Li, J", 4, [4, 4])],
)
def test_two_long_profiles_with_a_rare_name_and_one_circle_are_one_person(name, each, wanted):
    ids = [f"{name}/10000{number}" for number in (1, 2) for _ in range(each)]
    columns = {"authors": f"{name}; Berg, A", "affiliations": PEKING}
    assert sizes(name.partition(",")[0], author_ids=ids, **columns) == wanted


def test_two_researcher_ids_may_be_one_persons():
    ids = ["Lund, Anna/A-1000-2010", "Lund, Anna/B-2000-2015"]
    assert sizes("Lund", authors=["Lund, Anna"] * 2, author_ids=ids) == [2]


def test_namesakes_on_one_paper_each_get_their_id():
    authors = ["Wang, Wei; Wang, Wei", "Wang, Wei", "Wang, Wei"]
    ids = ["Wang, Wei/100001; Wang, Wei/100002", "Wang, Wei/100002", "Wang, Wei/100002"]
    assert sizes("Wang", authors=authors, author_ids=ids) == [3, 1]


def _openalex(n, id):
    nameless = {"author": {"id": None, "display_name": "Bo Berg", "orcid": None}}
    author = {"author": {"id": f"https://openalex.org/A{id}", "display_name": "Anna Lund"}}
    work = {"id": f"W100{n}", "display_name": f"Moss {n}", "publication_year": 2020}
    return json.dumps(work | {"authorships": [nameless, author]}) + "\n"


FORMATS = {
    "scopus": lambda ids: table(
        [
            {
                "Authors": "Berg B., Lund A.",
                "Author(s) ID": f"777777;88888{id};",
                "Title": f"Moss {n}",
            }
            for n, id in enumerate(ids)
        ]
    ),
    "wos": lambda ids: table(
        [
            {"PT": "J", "AU": "Berg, B; Lund, A", "AF": "Berg, Bo; Lund, Anna", "TI": f"Moss {n}"}
            | {"OI": f"lund, anna maria/0000-0001-0000-000{id}"}
            for n, id in enumerate(ids)
        ],
        delimiter="\t",
    ),
    "openalex": lambda ids: "".join(_openalex(n, id) for n, id in enumerate(ids)),
    "medline": lambda ids: "".join(
        f"PMID- {n + 1}\nTI  - Moss {n}\nFAU - Berg, Bo\nAU  - Berg B\nFAU - Lund, Anna\n"
        f"AU  - Lund A\nAUID- ORCID: https://orcid.org/0000-0001-0000-000{id}\n\n"
        for n, id in enumerate(ids)
    ),
}


@pytest.mark.parametrize("format", FORMATS)
def test_each_databases_ids_reach_their_authors(load, format):
    found = counts(load({"export.txt": FORMATS[format]([1, 2, 1])}), "author")
    assert found.pop("Berg B") == 3
    assert sorted(found.values()) == [1, 2]


def test_groups_and_trial_numbers_are_not_people(load):
    groups = ["Harbour Study Group", "NCT01234567,", "CTRI/2019/01/016", "WHO", "The HOPE Trial"]
    assert all(map(is_group, [*groups, "Roofs Working Grp", "Group, T.S.", "Moss Investigators"]))
    assert not any(map(is_group, ["Grupp, B", "Board, Philip", "Nora Council", "Li", "王伟"]))
    record = "PMID- 1\nTI  - Moss on roofs\nCN  - Global Moss Health\n"
    assert counts(load({"pubmed.txt": record}), "author") == {}


def test_springers_names_are_cut_only_between_people(load):
    names = "Nora FitzGeraldSamira BELKADIWei DuLotte DeVriesZhiHao McKay"
    export = table([{"Item Title": "Moss", "Item DOI": "10.1000/a", "Authors": names}])
    wanted = ["FitzGerald N", "Belkadi S", "Du W", "DeVries L", "McKay Z"]
    assert members(load({"s.csv": export}), "author").tolist() == wanted


def test_names_in_ris_have_a_comma_unless_they_are_a_groups():
    names = ["White GC", "White G.C.", "Gary van White", "White, Gary", "Harbour Study Group"]
    wanted = ["White, G.C.", "White, G.C.", "van White, Gary", *names[3:]]
    assert list(map(ris_name, names)) == wanted
    assert short_name("DUPONT Jean") == "DUPONT J"


def test_the_user_joins_parts_and_drops():
    corpus = corpus_with(authors=["Lund, Anna", "Lund, Anna", "Lund, A.", "Berg, Anna", "Moe, Bo"])

    def corrected(*corrections):
        return members(corpus, "author", corrections=corrections).value_counts().to_dict()

    joined = Join("author", "berg, anna", "lund, anna")
    assert corrected(joined, Join("author", "Moe B", "")) == {"Lund A": 4}
    assert corrected(joined, Part("author", "Lund, A.")) == {"Lund A": 3, "Lund, A.": 1, "Moe B": 1}
    assert corrected(Join("journal", "Moe B", "")) == counts(corpus, "author")
    listed = mentions(corpus, "author", corrections=(joined,)).query("name == 'Lund A'")
    assert listed["spelling"].value_counts().to_dict() == {
        "Lund, Anna": 2,
        "Lund, A.": 1,
        "Berg, Anna": 1,
    }


def _comparisons(monkeypatch, authors):
    """The evidence that was gathered, and the pairs that were compared."""
    work, evidence, may_be = Counter(), people._Authorships.evidence, people._Person.may_be

    def gather(self, at):
        work["evidence"] += len(found := evidence(self, at))
        return found

    with monkeypatch.context() as patch:
        patch.setattr(people._Authorships, "evidence", gather)
        patch.setattr(people._Person, "may_be", lambda *a: work.update(["pairs"]) or may_be(*a))
        assert members(corpus_with(authors=authors), "author").size
    return work.total()


@pytest.mark.parametrize("shape", ["long papers", "one name"])
def test_the_work_grows_no_faster_than_the_authorships(monkeypatch, shape):
    def authors(size):
        draw = random.Random(0)
        names = ["".join(draw.choices("bcdfghklmnprst", k=7)).title() for _ in range(size)]
        if shape == "one name":
            return [f"Li, J; {name}, A" for name in names]
        return ["; ".join(f"{name}, {given}" for name in names) for given in ("A", "AB")]

    small, large = (_comparisons(monkeypatch, authors(size)) for size in (200, 800))
    assert 0 < large < 6 * small


def test_every_person_has_a_name_of_their_own():
    ids = [f"Li, Jun/10000{n}" for n in range(30)]
    names = members(corpus_with(authors=["Li, Jun"] * 30, author_ids=ids), "author")
    assert pd.Index(names).is_unique


def test_without_ids_we_find_nearly_the_people_that_scopus_does(real_data):
    documents = import_corpus([real_data / "exports" / "scopus-same-study.csv"]).documents
    pairs = documents["author_ids"].str.split("; ").explode().str.split("/")
    ids = {(row, pair[0]): pair[-1] for row, pair in pairs.items()}
    found = mentions(Corpus(documents.assign(author_ids="")), "author")
    both = [(ids[row, spelling], name) for row, spelling, name in found.itertuples()]
    theirs, ours = zip(*both, strict=True)

    def same_person(labels):
        return sum(count * (count - 1) for count in Counter(labels).values())

    assert same_person(both) > 0.97 * max(same_person(theirs), same_person(ours))


def test_the_order_of_the_records_changes_nobodys_name():
    ids = [f"Li, Jun/10000{n}" for n in range(5)]
    documents = corpus_with(authors=["Li, Jun"] * 5, author_ids=ids).documents
    forwards, backwards = Corpus(documents), Corpus(documents[::-1].reset_index(drop=True))
    assert members(forwards, "author").tolist() == members(backwards, "author").tolist()[::-1]
