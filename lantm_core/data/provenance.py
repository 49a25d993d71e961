"""Where records came from: a search of a database, or a look-up of what they lacked."""

from pydantic import BaseModel

# A file that we fetched says so in its first record, under one of these keys.
SEARCH_KEY, LOOK_UP_KEY = "lantm_search", "lantm_look_up"


class SearchRecord(BaseModel):
    """limits: the years and types, in words. taken: which works, if not all that matched."""

    database: str = ""
    query: str = ""
    date: str = ""
    limits: str = ""
    matched: int | None = None
    taken: str = ""

    def sentence(self) -> str:
        """For the methods."""
        parts = [
            f"We searched {self.database or 'a database'}",
            self.date and f" on {self.date}",
            self.query and f" for “{self.query}”",
            self.limits and f" ({self.limits})",
            "" if self.matched is None else f". The search matched {self.matched:,} works",
            self.taken and f", of which we took {self.taken}",
        ]
        return "".join(parts) + "."


class LookUpRecord(BaseModel):
    """name and sha256: of the file that holds OpenAlex's answers, if they came from one.
    identified: the documents with an identifier. added: for each field, how many gained it.
    """

    date: str
    name: str = ""
    sha256: str = ""
    identified: int = 0
    found: int = 0
    added: dict[str, int] = {}
