"""Which column plays which role."""

from collections.abc import Iterable

from lantm_core.readers.column_names import DETAIL_NAMES, DOCUMENT_NAMES, LINK_NAMES, column_key
from lantm_core.readers.databases import DATABASES, WEB_OF_SCIENCE, recognise_database
from lantm_core.readers.table import Table

LINK_ROLES = frozenset(LINK_NAMES)
# Where a row of an export lacks one of these, the next column of that role may have it.
_FILLED_IN_EXPORTS = (
    *("title", "text", "doi", "authors", "journal", "references", "times_cited", "affiliations"),
    "countries",
)


def name_columns(names: Iterable[str]) -> list[str]:
    """Names for every column, with no blanks and no repeats."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name.strip() or f"column {number}"
        while name in taken:
            name = f"{name} ({number})"
        taken[name] = None
    return list(taken)


def assign_roles(table: Table, chosen: dict[str, str]) -> None:
    """Decide whether `table` holds documents or links, and fill in its roles."""
    table.database = table.database or recognise_database(set(map(column_key, table.cells)))
    candidates = _match(table, _document_names(table), chosen)
    documents = {role: names[0] for role, names in candidates.items()}
    links = {role: names[0] for role, names in _match(table, LINK_NAMES, chosen).items()}
    has_words = "text" in documents or "title" in documents
    has_ends = "source" in links and "target" in links
    if table.holds_links or not table.has_header or (has_ends and not has_words):
        table.holds_links, table.database = True, None
        spare = [name for name in table.cells if name not in links.values()]
        missing = [end for end in ("source", "target") if end not in links]
        table.roles = links | dict(zip(missing, spare, strict=False))
    else:
        table.roles = documents
        filled = ("year", *(_FILLED_IN_EXPORTS if table.database else ()))
        table.fallbacks = {role: candidates[role][1:] for role in filled if role in candidates}


def find_column(table: Table, name: str) -> str | None:
    if name in table.cells:
        return name
    return next((own for own in table.cells if column_key(own) == column_key(name)), None)


def _document_names(table: Table) -> dict[str, str]:
    usual = DOCUMENT_NAMES | DETAIL_NAMES
    if table.database is None:
        return usual
    database = DATABASES[table.database]
    own = {"notes": "notes note extra"} | database.names
    names = usual | {role: f"{usual.get(role, '')} {own[role]}" for role in own} | database.only
    if table.database == WEB_OF_SCIENCE and "ti" in map(column_key, table.cells):
        names["id"] = own["id"]  # among its two-letter tags, ID means Keywords Plus
        names["index_keywords"] += " id"
    return names


def _match(table: Table, names: dict[str, str], chosen: dict[str, str]) -> dict[str, list[str]]:
    """The user's choice where this table has that column, else those with a fitting name."""
    picked = {role: name and find_column(table, name) for role, name in chosen.items()}
    roles = {role: [name] for role, name in picked.items() if name and role in names}
    free = {column_key(name): name for name in table.cells.columns[::-1]}
    for role, synonyms in names.items():
        if role in roles or chosen.get(role) == "":
            continue
        found = [free[key] for key in dict.fromkeys(synonyms.split()) if key in free]
        if role not in ("doi", "author_keywords", "index_keywords"):
            found = [name for name in found if name not in _exclusive(roles)]
        if found:
            roles[role] = [name for name in found if table.cells[name].ne("").any()] or found
    return roles


def _exclusive(roles: dict[str, list[str]]) -> set[str]:
    """A column may be the id or the label besides playing another role."""
    return {names[0] for role, names in roles.items() if role not in ("id", "label")}
