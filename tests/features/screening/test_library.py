from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest

import lantm_core as lantm
from lantm_core.features.screening.review import Review
from lantm_core.features.screening.stopping import StoppingTest
from lantm_core.features.screening.stored import decisions_of, restored_log
from tests.support.reviews import search_results

PAPERS, LINKS, BELONGS = search_results()


def read_until_the_stop(screening):
    while not screening.may_stop:
        for id in screening.next(10)["id"]:
            screening.mark(id, BELONGS[id], "" if BELONGS[id] else "Not the sea")
    return screening


@pytest.fixture(scope="module")
def finished():
    return read_until_the_stop(lantm.screen(PAPERS, LINKS, description="Reefs in the ocean"))


def test_from_a_description_all_that_belong_come_first_and_some_stay_unread(finished):
    decisions = finished.decisions
    assert decisions["included"][:20].eq(1).all() and decisions["included"].sum() == 20
    assert decisions["included"].isna().sum() > 0
    assert finished.papers_to_go == 0


def test_from_nothing_every_paper_is_offered_once():
    screening, offered = lantm.screen(PAPERS[:40]), []
    while len(papers := screening.next(7)):
        offered += list(papers["id"])
        for id in papers["id"]:
            screening.mark(id, BELONGS[id])
    assert sorted(offered) == sorted(PAPERS["id"][:40]) and screening.may_stop


def test_citations_rank_papers_whose_words_say_nothing():
    screening = lantm.screen(PAPERS.assign(abstract="The same words", title=""), LINKS)
    screening.mark("p100", True)
    screening.mark("p5", False)
    assert set(screening.next(2)["id"]) == {"p90", "p110"}


@pytest.mark.parametrize(
    "texts", [["海洋生物研究", "城市交通", "海洋生态", "城市规划"], ["a", "b", "c", "d"]]
)
def test_texts_without_spaces_or_without_words_can_be_screened(texts):
    screening = lantm.screen(pd.DataFrame({"id": list("wxyz"), "text": texts}))
    screening.mark("w", True)
    screening.mark("x", False)
    assert screening.next(5)["id"].tolist() == ["y", "z"]


def test_a_skipped_paper_comes_back_and_holds_up_the_stop():
    screening = lantm.screen(PAPERS, LINKS, description="ocean reef")
    screening.skip("p0")
    assert screening.next(200)["id"].iat[-1] == "p0"
    while (id := screening.next()["id"][0]) != "p0":
        screening.mark(id, BELONGS[id])
    assert len(screening.next(200)) > 1 and not screening.may_stop
    screening.mark("p0", True)
    assert screening.may_stop
    screening.undo()
    assert screening.next()["id"][0] == "p0"


def test_papers_that_the_reader_chose_are_no_sample():
    screening = lantm.screen(PAPERS)
    for id in sorted(BELONGS, key=BELONGS.get, reverse=True)[:190]:
        screening.mark(id, BELONGS[id], known=True)
    assert not screening.may_stop


def test_a_saved_table_goes_on_with_its_test_and_a_further_search_starts_it_again(
    finished, tmp_path
):
    finished.save(tmp_path / "s.csv")
    resumed = lantm.screen(PAPERS[::-1].assign(id=PAPERS["id"].array), decisions=tmp_path / "s.csv")
    assert resumed.may_stop
    columns = ["doi", "included", "exclusion_reason", "reading_order"]
    pd.testing.assert_frame_equal(*(s.decisions[columns].dropna() for s in (resumed, finished)))
    assert not lantm.screen(search_results(203)[0], decisions=tmp_path / "s.csv").may_stop


def test_the_ris_file_gives_the_decisions_and_their_reasons_back(finished, tmp_path):
    finished.save(tmp_path / "s.ris")
    resumed = lantm.screen(PAPERS, decisions=tmp_path / "s.ris")
    mine, theirs = (s.decisions.set_index("id").sort_index() for s in (finished, resumed))
    pd.testing.assert_frame_equal(*(t[["included", "exclusion_reason"]] for t in (mine, theirs)))
    assert not resumed.may_stop  # the file is not in the order of reading


def test_papers_without_titles_or_dois_find_their_decisions_again(tmp_path):
    first = lantm.screen(PAPERS[["abstract"]][:9])
    first.mark("3", True)
    first.save(tmp_path / "s.csv")
    resumed = lantm.screen(PAPERS[["abstract"]][1:9], decisions=tmp_path / "s.csv")
    assert resumed.decisions.query("included == 1", engine="python")["abstract"].tolist() == [
        PAPERS["abstract"][2]
    ]


def test_the_history_restores_the_screening(finished):
    review = finished.review
    again = Review(
        review.corpus, restored_log(review.index, *decisions_of(review)), review.description
    )
    assert decisions_of(again) == decisions_of(review)


def test_bad_arguments_are_named(finished, tmp_path):
    for call, cause in {
        lambda: finished.mark("nobody", True): "No paper has the id",
        lambda: finished.mark("p0", "no"): "True or False",
        lambda: finished.save(tmp_path / "s.xlsx"): "End it in",
        lambda: lantm.screen(PAPERS, recall=95): "such as 0.95",
    }.items():
        with pytest.raises(lantm.LantmError, match=cause):
            call()


def plain_p_value(read, unread, elsewhere, recall):
    """The paper's equations, on every stretch, in whole numbers."""
    found, least = sum(read) + elsewhere, 1.0
    for length in range(len(read) + 1):
        held, pool = sum(read[len(read) - length :]), unread + length
        needed = int(found / recall) + 1 - (found - held)
        ways = sum(
            comb(needed, k) * comb(max(pool - needed, 0), length - k) for k in range(held + 1)
        )
        least = min(least, ways / comb(pool, length) if needed <= pool else 0)
    return least


@pytest.mark.parametrize("recall", ["0.95", "0.8"])
def test_the_p_value_is_the_least_over_all_stretches(recall):
    rng = np.random.default_rng(0)
    for _ in range(60):
        size, unread, elsewhere = map(int, rng.integers([80, 30, 20]))
        read = rng.random(size) < np.linspace(0.6, 0, size) ** 2
        expected = plain_p_value(read.tolist(), unread, elsewhere, Fraction(recall))
        assert StoppingTest(read, unread, elsewhere, float(recall)).p_value == pytest.approx(
            expected
        )


def test_the_distance_to_the_stop_is_exact():
    read = np.arange(60) % 2 == 0
    to_go = StoppingTest(read, 500).papers_to_go
    passes = [StoppingTest(np.r_[read, [False] * n], 500 - n).is_passed for n in (to_go - 1, to_go)]
    assert passes == [False, True]
    assert StoppingTest(read, 0).papers_to_go == 0


def test_reading_in_random_order_seldom_stops_short_of_the_recall():
    rng, short = np.random.default_rng(1), []
    for _ in range(60):
        belongs = rng.permutation(np.arange(300) < 45)
        stop = next(n for n in range(150, 301, 10) if StoppingTest(belongs[:n], 300 - n).is_passed)
        short.append(belongs[:stop].sum() < 0.95 * 45)
    assert np.mean(short) <= 0.05
