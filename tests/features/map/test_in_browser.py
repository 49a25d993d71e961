"""The map, used with the mouse."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from plotly.colors import hex_to_rgb

from lantm_core.charts.palette import topic_colour
from lantm_core.core.topics import Edit
from lantm_core.features.map.positions import MOST_SAMPLED, map_positions, sampled_rows
from lantm_core.features.steering.plan import pending_plan
from tests.support.browser import downloaded
from tests.support.explored import add_mapped, repeated

_PIXELS = """(root, points) => {
    const {camera} = root.map, box = root.getBoundingClientRect();
    return points.map(([x, y]) => [box.left + camera.screenX(x), box.top + camera.screenY(y)]);
}"""
_FIRST_UNCOVERED = """(places) => places.findIndex(
    ([x, y]) => document.elementFromPoint(x, y)?.matches("canvas.points")
)"""
_AT_REST = """() => {
    const map = document.querySelector(".document-map[data-drawn]")?.map;
    return map && !map.isMoving && !map.request;
}"""
pytestmark = pytest.mark.browser


def drawn_map(page):
    page.wait_for_function(_AT_REST)
    return page.locator(".document-map")


def camera(page):
    """The x and y in the middle of the map, and its zoom."""
    return drawn_map(page).evaluate("(root) => root.map.camera.place")


def names(page, kind):
    """The names on the map of one kind: theme, topic, title or chosen."""
    return drawn_map(page).locator(f".names .{kind}")


def pixels(page, points):
    """Where `points`, in the map's own coordinates, are in the window."""
    root = drawn_map(page)
    root.scroll_into_view_if_needed()
    return root.evaluate(_PIXELS, [[float(x), float(y)] for x, y in points])


def click_a_point(page, positions):
    """Click the leftmost of `positions` that nothing covers, and return its row."""
    rows = positions[:, 0].argsort()[:200]
    places = pixels(page, positions[rows])
    free = page.evaluate(_FIRST_UNCOVERED, places)
    page.mouse.click(*places[free])
    return rows[free]


def draw_lasso(page, outline):
    """Draw `outline`, but leave the mouse button down."""
    page.get_by_role("button", name="Lasso", exact=True).click()
    first, *rest = pixels(page, outline)
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner)


def lasso_the_right(page, positions):
    """Return which documents are inside. The left side runs through a gap between the points."""
    across = np.sort(positions[:, 0])[len(positions) // 2 : -len(positions) // 8]
    left = across[np.diff(across).argmax() :][:2].mean()
    low, (right, high) = positions[:, 1].min() - 0.02, positions.max(axis=0) + 0.02
    draw_lasso(page, [(left, low), (right, low), (right, high), (left, high)])
    page.mouse.up()
    return positions[:, 0] > left


def downloaded_selection(page):
    file = downloaded(page.locator(".st-key-map-panel").get_by_role("button", name="CSV"))
    return pd.read_csv(file, encoding="utf-8-sig", dtype={"id": str})


def assert_no_names_overlap(page):
    boxes = drawn_map(page).evaluate(
        "(map) => [...map.querySelector('.names').children].map((e) => e.getBoundingClientRect())"
    )
    for a, b in combinations(boxes, 2):
        width = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(width, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) <= 1


def test_a_click_follows_a_lasso_and_the_controls_keep_zoom_and_selection(app, run):
    project = add_mapped(app.workspace, run)
    positions, page = map_positions(project), app.open("map")
    card = page.locator(".st-key-map-panel h3")
    inside = lasso_the_right(page, positions)
    expect(card).to_have_text(f"{inside.sum()} documents selected")
    table = downloaded_selection(page)
    assert table["id"].tolist() == run.corpus.documents["id"][inside].tolist()
    assert table["main_topic"].tolist() == project.topics.main_numbers[inside].tolist()

    panel = page.locator(".st-key-map-panel")
    panel.get_by_role("button", name="Exclude").click()
    page.get_by_role("button", name=f"Exclude {inside.sum()} documents").click()
    expect(page.get_by_text(f"Crosses mark the {inside.sum()} to be excluded")).to_be_visible()
    assert (pending_plan(project).stays == ~inside).all()

    title = run.corpus.headings[click_a_point(page, positions)]
    expect(card).to_have_text(title)
    page.mouse.wheel(0, -200)
    page.wait_for_function("document.querySelector('.document-map').map.camera.place.zoom > 1")
    zoomed = camera(page)
    page.get_by_label("Colour by").click()
    page.get_by_role("option", name="Year").click()
    expect(page.locator(".map-legend")).to_contain_text("2019")
    page.get_by_role("searchbox").fill("10.1000/d15")
    expect(page.get_by_text("11 of 160 documents")).to_be_visible()
    for _ in ("as it is", "after a refresh"):
        assert camera(page) == zoomed
        expect(card).to_have_text(title)
        page = app.open("map")


def test_a_lasso_takes_all_inside_it_whatever_the_search_and_yields_to_the_next(app, run):
    project = add_mapped(app.workspace, run)
    page = app.open("map")
    page.get_by_role("searchbox").fill("10.1000/d77")
    expect(page.get_by_text("1 of 160 documents")).to_be_visible()
    inside = lasso_the_right(page, map_positions(project))
    expect(page.locator(".st-key-map-panel h3")).to_have_text(f"{inside.sum()} documents selected")

    page.set_viewport_size({"width": 390, "height": 800})
    app.settle()
    drawing, card = (page.locator(one).bounding_box() for one in (".stage", ".st-key-map-panel"))
    assert card["y"] >= drawing["y"] + drawing["height"] - 1

    page.get_by_role("searchbox").fill("10.1000/d15")
    expect(page.get_by_text("Matching documents")).to_be_visible()
    file = downloaded(page.locator(".st-key-map-list").get_by_role("button", name="CSV"))
    assert len(pd.read_csv(file)) == 11


def test_names_go_from_themes_to_titles_and_a_found_paper_stays_among_the_others(app, run):
    project = add_mapped(app.workspace, run)
    project.add_edit(Edit(action="group", topics=(1, 2), name="First pair"))
    page = app.open("map")
    assert set(names(page, "theme").all_text_contents()) == {"First pair", "Other topics"}
    assert names(page, "title").count() == 0
    expect(page.locator(".map-legend [data-shade]")).to_have_text(["First pair", "Other topics"])
    drawn_map(page).hover()
    page.mouse.wheel(0, -150)
    expect(names(page, "theme")).to_have_count(0)
    assert {*names(page, "topic").all_text_contents()} <= {*project.topics.labels}
    assert (names(page, "topic").count() > 1, names(page, "title").count()) == (True, 0)
    assert_no_names_overlap(page)

    search, title = page.get_by_role("searchbox"), run.corpus.headings[77]
    search.fill("https://doi.org/10.1000/d77")
    expect(page.get_by_text("1 of 160 documents")).to_be_visible()
    expect(search).to_be_focused()
    page.locator("[data-testid=stDataFrame] canvas").first.click(
        position={"x": 80, "y": 50}, force=True
    )
    expect(names(page, "chosen")).to_have_text(title)
    search.fill("")
    expect(page.get_by_text("Matching documents")).to_have_count(0)
    expect(names(page, "chosen")).to_have_text(title)
    x, y = map_positions(project)[77]
    assert camera(page) == pytest.approx({"x": x, "y": y, "zoom": 3})
    assert names(page, "title").count() > 3
    assert names(page, "subtopic").count() > 0
    assert_no_names_overlap(page)


def test_a_long_name_is_shown_whole_and_the_enlarged_map_is_saved_as_a_picture(app, run):
    project = add_mapped(app.workspace, run)
    name = "Importance-performance analysis and its survey instruments"
    project.add_edit(Edit(action="rename", topics=(1,), name=name))
    page = app.open("map")
    expect(names(page, "topic").first).to_have_text(f"1. {name}")
    page.get_by_role("button", name="Enlarge").click()
    page.wait_for_function("document.querySelector('.document-map').map.camera.height === 900")
    file = downloaded(drawn_map(page).get_by_role("button", name="Picture"))
    picture = Image.open(file)
    assert picture.height == 3 * 900
    x, y = pixels(page, map_positions(project)[:1])[0]
    colour = picture.getpixel((3 * (x - 1), 3 * (y - 1)))[:3]
    own = hex_to_rgb(topic_colour(project.topics.main_numbers[0]))
    assert colour == pytest.approx(own, abs=45)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Enlarge")).to_be_visible()


def test_a_lasso_on_a_thinned_map_selects_the_hidden_documents_too(app, run):
    project = add_mapped(app.workspace, repeated(run, MOST_SAMPLED + 2_000))
    corpus, page = project.run.corpus, app.open("map")
    expect(page.get_by_text(f"the map draws {MOST_SAMPLED:,}:")).to_be_visible()
    expect(drawn_map(page)).to_have_attribute("data-drawn", str(MOST_SAMPLED))
    inside = lasso_the_right(page, map_positions(project))
    assert inside.sum() - inside[sampled_rows(corpus)].sum() > 100
    expect(page.locator(".st-key-map-panel h3")).to_have_text(
        f"{inside.sum():,} documents selected"
    )
    assert downloaded_selection(page)["id"].tolist() == corpus.documents["id"][inside].tolist()
