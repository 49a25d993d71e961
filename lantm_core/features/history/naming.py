"""What a new study is called."""

import re
from collections.abc import Iterable
from itertools import count

from lantm_core.core.prose import listed
from lantm_core.features.history.searches import database_of
from lantm_core.training.run import Run

_KEYWORDS, _FEWEST_DOCUMENTS, _TEXTS_READ = 3, 3, 500


def study_name(given: str, run: Run, taken: Iterable[str] = ()) -> str:
    """A database names its files "savedrecs" or "download", so those are named for their subject.

    A number tells it from the names that are `taken`.
    """
    files = [file for file in run.corpus.report.files if not file.holds_links]
    is_export = files and all(database_of(file) and not file.search for file in files)
    name = _subject(run) if is_export else given
    others = {other.casefold() for other in taken}
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(one for one in names if one.casefold() not in others)


def _subject(run: Run) -> str:
    """The authors' commonest keywords, with no word twice, or else the largest topic's name."""
    documents = run.corpus.documents.reindex(columns=["keywords", "text"], fill_value="")
    keywords = documents["keywords"].str.split(";").explode().astype("str").str.strip()
    keywords = keywords[keywords != ""]
    keys, texts = keywords.str.casefold(), "\n".join(documents[:_TEXTS_READ].to_numpy().ravel())
    chosen: list[str] = []
    for key, uses in keys.value_counts()[:20].items():
        words = " ".join(chosen).casefold().split()
        is_new = uses >= _FEWEST_DOCUMENTS and set(key.split()).isdisjoint(words)
        if is_new and len(chosen) < _KEYWORDS:
            chosen.append(_as_written(keywords[keys == key].mode()[0], texts))
    subject = listed(chosen) or run.record.names[0]
    return subject[:1].upper() + subject[1:]


def _as_written(keyword: str, texts: str) -> str:
    """Lists of keywords have capitals that a sentence keeps only for names and acronyms."""
    spellings = map(re.escape, (keyword.lower(), keyword))
    # A pattern that begins with letters is found many times as fast as one that begins with \b.
    lower, own = (len(re.findall(rf"{one}\b(?<!\w{one})", texts)) for one in spellings)
    return keyword.lower() if lower >= max(own / 2, 1) else keyword
