"""Use the map with the mouse."""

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
