import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import lantm_core
from lantm_core import LantmError
from lantm_core.charts.palette import topic_colour
from lantm_core.cli import main
from lantm_core.core.topics import Edit
from lantm_core.features.history.reproduction import reproduction
from lantm_core.features.history.selection import selection
from lantm_core.results.result import Study
from tests.support.manuscripts import methods_of
from tests.support.steering import f1, main_topics, themed_documents, topic_of

# Ocean and planet are twins, violin is 2% of all, and market is the foreign tenth.
DOCUMENTS = themed_documents([50, 50, 130, 122, 8, 40], twins=(0, 1))
SETTINGS = {"topics": 4, "pretokenized": True}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("steering")
    DOCUMENTS.to_csv(folder / "documents.csv", index=False)
    lantm_core.train(folder / "documents.csv", **SETTINGS).save(folder / "parent")
    return folder


@pytest.fixture
def parent(saved):
    return lantm_core.load(saved / "parent")


def number(model, theme):
    return topic_of(model, DOCUMENTS, theme)


def test_a_foreign_topic_leaves_and_the_others_stay_as_they_were(parent):
    garden, market = number(parent, "garden"), number(parent, "market")
    parent.rename(garden, "Gardens")
    parent._project.add_edit(Edit(action="note", topics=(garden,), name="Check"))
    before = parent.topics.set_index("topic")
    child = parent.refit(drop_topic=market)

    gone = DOCUMENTS["id"].isin(child.excluded["id"]).groupby(DOCUMENTS["label"] == "market").mean()
    assert gone[True] >= 0.95
    assert gone[False] <= 0.02
    assert len(child.excluded) + len(child.document_topics) == len(DOCUMENTS)
    assert sorted(child.topics["parent_topic"]) == sorted({1, 2, 3, 4} - {market})
    for topic in child.topics.itertuples():
        old = before.loc[topic.parent_topic]
        assert (topic.name, topic.note) == (old["name"], old["note"])
        assert len(set(topic.words.split(", ")) & set(old["words"].split(", "))) >= 7
    child.undo()
    assert "Gardens" in set(child.topics["name"])
    pd.testing.assert_frame_equal(parent.topics.set_index("topic"), before)


@pytest.mark.parametrize("model", ["lantm", "lda"])
def test_a_topic_of_two_themes_splits_into_them_and_colours_stay(parent, model):
    twins = number(parent, "ocean")
    assert twins == number(parent, "planet")
    child = parent.refit(split=twins, model=model)
    assert len(child.topics) == 5
    for theme in ("ocean", "planet"):
        assert f1(child, DOCUMENTS, theme, number(child, theme)) > 0.9
    colours = {n: topic_colour(n, child._project.topics) for n in child.topics["topic"]}
    assert len(set(colours.values())) == 5
    assert number(child, "market") != number(parent, "market")
    assert colours[number(child, "market")] == topic_colour(number(parent, "market"))
    assert child.topics["name"].is_unique


@pytest.mark.parametrize("is_refit", [True, False])
def test_a_seeded_theme_of_two_in_a_hundred_gets_its_topic(parent, is_refit):
    assert f1(parent, DOCUMENTS, "violin", number(parent, "violin")) < 0.5
    seed = {"add_topic": "Violins: violina, violinb, violinc, viola"}
    model = parent.refit(**seed) if is_refit else lantm_core.train(DOCUMENTS, **SETTINGS, **seed)
    [topic] = model.topics.query("name == 'Violins'").itertuples()
    assert f1(model, DOCUMENTS, "violin", topic.topic) > 0.85
    assert len(model.topics) == 5
    assert not is_refit or pd.isna(topic.parent_topic)
    assert any("grows without viola" in warning for warning in model.warnings)


def test_a_seed_that_is_a_topic_already_takes_it_over(parent):
    child = parent.refit(add_topic={"Markets": ["marketa", "marketb"]})
    [topic] = child.topics.query("name == 'Markets'")["topic"]
    assert f1(child, DOCUMENTS, "market", topic) > 0.95
    assert len(child.topics) == 5


def test_an_exclusion_can_be_taken_back_after_the_refit(parent, tmp_path):
    parent.refit(years="2005-", exclude={"Off topic": ["d5", "d6", "d0"]}).save(tmp_path / "child")
    child = lantm_core.load(tmp_path / "child")
    counts = child.excluded["reason"].value_counts().to_dict()
    assert counts == {"Published before 2005": 100, "Off topic": 2}
    again = child.refit(bring_back="d0,d5")
    assert len(again.document_topics) == 300
    assert list(again.document_topics["id"][:3]) == ["d0", "d5", "d7"]
    assert "took back the exclusion of 2 documents" in methods_of(again._project)


def test_the_flow_diagram_counts_the_exclusions_of_the_whole_chain(parent):
    child = parent.refit(years="2005-", exclude={"Off topic": ["d5", "d6"]})
    last = child.refit(exclude={"Off topic": ["d7"], "Not research": ["d8"]}, bring_back="d5")
    assert selection(Study.of(last._project)).to_numpy().tolist() == [
        ["identified", "documents.csv", 400],
        ["duplicates", "", 0],
        ["removed", "Published before 2005", 100],
        ["screened", "", 300],
        ["excluded", "Off topic", 2],
        ["excluded", "Not research", 1],
        ["included", "", 297],
    ]


def test_a_topic_without_documents_gives_its_place_up(parent):
    ids = DOCUMENTS["id"][main_topics(parent, DOCUMENTS) == number(parent, "market")]
    child = parent.refit(exclude={"Off topic": ids})
    assert child.topics["parent_topic"].isna().sum() == 1
    assert child.topics["documents"].min() > 3
    assert any("was not carried on" in warning for warning in child.warnings)


@pytest.mark.parametrize("topics", [3, 6])
def test_another_k_keeps_what_it_can(parent, topics):
    child = parent.refit(topics=topics)
    assert len(child.topics) == topics
    assert child.topics["parent_topic"].nunique() == min(topics, 4)


def test_the_commands_of_the_methods_repeat_the_chain(saved, parent, tmp_path, monkeypatch):
    parent.hide(number(parent, "market"))
    chosen = DOCUMENTS["id"][DOCUMENTS["label"] == "violin"]
    first = parent.refit(
        split=number(parent, "ocean"), years="-2018", grow_from={"Strings: bowed": chosen}, xi=0.5
    )
    first.merge(number(first, "ocean"), number(first, "planet"))
    last = first.refit(
        drop_topic=f"{number(first, 'engine')}: It's noise",
        exclude={"By hand": ["d1", "d2"]},
        synonyms="gardenb = gardena",
        drop_words=["twina"],
    )
    assert len(last.topics) == 3  # and the hidden one
    (tmp_path / "documents.csv").write_bytes((saved / "documents.csv").read_bytes())
    monkeypatch.chdir(tmp_path)
    for line in reproduction(last._project).splitlines():
        if arguments := shlex.split(line, comments=True):
            result = CliRunner().invoke(main, arguments[1:])
            assert result.exit_code == 0, result.output
    again = lantm_core.load("results")
    pd.testing.assert_frame_equal(again.document_topics, last.document_topics)
    pd.testing.assert_frame_equal(again.topic_words, last.topic_words)
    written = pd.read_csv("results/excluded.csv")
    assert list(written) == ["id", "title", "reason"]
    assert list(written["id"]) == list(last.excluded["id"])

    methods = methods_of(last._project)
    for words in (
        "K = 4 topics in 400 documents",
        "20 records: Published after 2018",
        "seeded the topic “Strings: bowed” with 8 documents",
        "changed ξ from 0.8 to 0.5. It gave 6 topics in 380 documents",
        "merged 2 topics into 1",
        f"It gave 4 topics in {len(last.document_topics)} documents",
        "We counted “gardenb” as “gardena”",
        "We hid topic",
    ):
        assert words in methods


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--drop-topic 9", "There is no topic 9"),
        ("--split 0", "There is no topic 0"),
        ("--split two", "not the number of a topic"),
        ("--split 1 --drop-topic 1", "both split and excluded"),
        ("--drop-topic 1,2,3", "nearly everything"),
        ("--drop most.txt", "nearly everything: 5 of 400"),
        ("--drop others.txt", "Nothing in others.txt matches"),
        ("--years 1990-1995", "nearly everything: 0 of 400"),
        ("--years 2020-2010", "earlier one first"),
        ("--add-topic 'Fruit: banana, mango'", "doesn't support the topic “Fruit”"),
        ("--add-topic 'Both: marketp, enginep'", "occur in unrelated documents"),
        ("--add-topic Fruit", "a colon"),
        ("--synonyms missing.txt", "missing.txt can't be opened"),
        ("--drop-type Review", "give no types"),
        ("--text-column title", "reads no files"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(saved, write, monkeypatch, flags, message):
    write("others.txt", "x1\n10.1000/none\n")
    monkeypatch.chdir(write("most.txt", "\n".join(DOCUMENTS["doi"][5:].str.upper())).parent)
    kept = write("out/notes.txt", "mine")
    arguments = ["refit", str(saved / "parent"), *shlex.split(flags), "--out", "out"]
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.output
    assert list(kept.parent.iterdir()) == [kept]


def test_a_refit_never_replaces_its_parent(saved):
    folder = str(saved / "parent")
    result = CliRunner().invoke(main, ["refit", folder, "--split", "1", "--out", folder])
    assert result.exit_code == 2
    assert len(lantm_core.load(folder).topics) == 4


def test_documents_with_nothing_in_common_make_no_topic(parent):
    scattered = np.random.default_rng(0).choice(DOCUMENTS["id"], 30, replace=False)
    with pytest.raises(LantmError, match="too little in common"):
        parent.refit(grow_from={"Anything": scattered})
