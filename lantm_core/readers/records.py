"""A table of documents in the one shape that merging and matching work on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lantm_core.errors import LantmError
from lantm_core.readers.column_names import column_key
from lantm_core.readers.details import read_details
from lantm_core.readers.reference_lists import split_references
from lantm_core.readers.table import Table
from lantm_core.readers.values import plain_abstract
from lantm_core.readers.years import read_years

_FIELDS = ("id", "title", "text", "doi", "authors", "journal", "volume", "page", "article", "pmid")
_OWN_COLUMNS = ("id", "title", "text", "doi", "authors", "journal", "year", "label")
_KEPT_FROM_EXPORTS = ("volume", "page", "keywords", "document_type")
_NO_ABSTRACT = ["[No abstract available]", "[no abstract available]", "[NO ABSTRACT AVAILABLE]"]
_PROSE_CHARACTERS = 100


@dataclass(frozen=True, eq=False)
class Records:
    """fields: a column for each of `_FIELDS`, and year. An id is "" where the file gave none.
    extras: the label and the other columns that travel with the documents, row for row.
    references: record (a row), reference, and incoming (the reference cites the record).
    """

    fields: pd.DataFrame
    extras: pd.DataFrame
    references: pd.DataFrame


def check_documents(table: Table) -> None:
    """Refuse a table that can't give documents."""
    if "text" not in table.roles and "title" not in table.roles:
        likely = _prose_column(table)
        raise LantmError(
            f"it has no column of text. Its columns are {list_some(list(table.cells), 12)}. "
            f"Choose the text column (--text-column{f' {likely!r}' if likely else ''}), or rename "
            "it to text or abstract. If the file lists links, name two columns source and target."
        )
    if table.cells.empty:
        raise LantmError("it has a header but no rows. Check that it was saved completely.")
    ids = table.column("id")
    if table.database is None and (repeated := ids[ids.duplicated() & ids.ne("")]).size:
        raise LantmError(
            f"its column {table.roles['id']!r} has repeated ids: {list_some(repeated.unique())}. "
            "Give each row an id of its own, or choose another id column (--id-column)."
        )


def read_records(table: Table) -> Records:
    """Also adds to the table's advice whatever could not be used."""
    if table.database is not None:
        _drop_strays(table)
    fields = pd.DataFrame({role: table.column(role) for role in _FIELDS})
    if table.database is not None:
        fields = fields.mask(fields.eq("NA"), "")  # an export that went through R
        if column_key(table.roles.get("text", "")) == "abstractinvertedindex":
            fields["text"] = fields["text"].map(plain_abstract)
    fields["text"] = fields["text"].mask(fields["text"].isin(_NO_ABSTRACT), "")
    fields["year"] = read_years(table.column("year"))
    undated = table.column("year")[fields["year"].isna()]
    if (undated := undated[~undated.isin(["", "NA"])]).size:
        table.advice.append(
            f"No year was found in {undated.size:,} values of {table.roles['year']!r}, such as "
            f"{list_some(undated.unique(), 3)}. Write years with four digits."
        )
    if "text" not in table.roles and table.database is None and (likely := _prose_column(table)):
        table.advice.append(
            f"Only titles are used. If {likely!r} holds the text, choose it as the text column "
            "(--text-column)."
        )
    references = [_references(table, "references"), _references(table, "cited_by")]
    return Records(fields, _extras(table, fields), pd.concat(references, ignore_index=True))


def list_some(values: "list[str] | pd.api.extensions.ExtensionArray", most: int = 5) -> str:
    """The first few values, quoted, for a message."""
    shown = ", ".join(repr(str(value)[:60]) for value in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def _drop_strays(table: Table) -> None:
    """Rows such as totals, which people add to an export in a spreadsheet."""
    telling = pd.concat([table.column(role) for role in ("id", "title", "text", "doi")], axis=1)
    strays = telling.isin(["", "-"]).all(axis=1)
    if strays.any() and not strays.all():
        table.cells = table.cells[~strays].reset_index(drop=True)
        table.advice.append(f"{strays.sum():,} rows have no title, text or id, and were left out.")


def _prose_column(table: Table) -> str | None:
    """The column without a role that reads most like text."""
    spare = table.cells.head(200).drop(columns=list(table.roles.values()))
    lengths = {name: cells.str.len().mean() for name, cells in spare.items()}
    floor = _PROSE_CHARACTERS if "title" in table.roles else 20
    longest = max(lengths, key=lengths.__getitem__, default=None)
    return longest if longest is not None and lengths[longest] > floor else None


def _references(table: Table, role: str) -> pd.DataFrame:
    cells = table.column(role)
    cells = cells[cells.ne("")]
    lists = [split_references(cell) for cell in cells.tolist()]
    return pd.DataFrame(
        {
            "record": np.repeat(cells.index.to_numpy(np.int64), [len(one) for one in lists]),
            "reference": pd.array([piece for one in lists for piece in one], dtype="str"),
            "incoming": role == "cited_by",
        }
    )


def _extras(table: Table, fields: pd.DataFrame) -> pd.DataFrame:
    """All of a user's own columns, but only a few of the dozens that an export has."""
    extras = {"label": table.column("label")} if "label" in table.roles else {}
    details = read_details(table, fields["title"])
    if table.database is not None:
        kept = {role: fields.get(role, table.column(role)) for role in _KEPT_FROM_EXPORTS}
        kept["page"] = fields["page"].mask(fields["page"].eq(""), fields["article"])
        return pd.DataFrame(extras | kept).join(details)
    used = {table.roles.get(role) for role in (*_OWN_COLUMNS, "references")}
    for name, cells in table.cells.items():
        if name not in used:
            extras[f"{name} (original)" if name in _OWN_COLUMNS else name] = cells
    if not table.roles.keys().isdisjoint({"doi", "authors", "journal"}):  # a table of papers
        details["document_type"] = table.column("document_type")
        for name, cells in details.items():
            if cells.ne("").any():
                extras.setdefault(str(name), cells)
    return pd.DataFrame(extras, index=fields.index)
