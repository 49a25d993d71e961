"""Each word's vector is worked out once for each source, and kept in the user's cache folder."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from lantm_core.data.fit import Floats
from lantm_core.data.progress import Progress, silent
from lantm_core.data.settings.vectors import NAMED_VECTORS
from lantm_core.models.vectors.files import read_vectors
from lantm_core.process import cache_folder


def word_vectors(source: str, words: Sequence[str], progress: Progress = silent) -> Floats:
    """(W, E) vectors of length 1, and zeros for words that the source lacks (E = 0 if all)."""
    local = None if source in NAMED_VECTORS else _existing(source)
    cache = _cache_file(source, local)
    known = _recall(cache, words)
    if missing := [word for word in dict.fromkeys(words) if word not in known]:
        if local and local.is_file():
            found = read_vectors(local, missing, progress)
        else:
            from lantm_core.models.vectors.encoder import encode_words
            from lantm_core.models.vectors.hub import model_folder

            found = encode_words(local or model_folder(source, progress), missing, progress)
        # A word that the source lacks is remembered too, as no bytes.
        fresh = {word: _packed(found[word]) if word in found else b"" for word in missing}
        with _database(cache) as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
        known |= fresh
    width = max(map(len, known.values()), default=0)
    packed = b"".join(known[word] or bytes(width) for word in words)
    return np.frombuffer(packed, np.float16).reshape(len(words), width // 2).astype(np.float32)


def _existing(source: str) -> Path | None:
    path = os.path.expanduser(source)  # noqa: PTH111  pathlib raises on odd names, this does not
    return Path(path).resolve() if os.path.exists(path) else None  # noqa: PTH110


def _packed(vector: Floats) -> bytes:
    length = np.linalg.norm(vector.astype(np.float64))
    return (vector / length).astype(np.float16).tobytes() if length else b""


def _cache_file(source: str, local: Path | None) -> Path:
    if local:  # a changed file is another source
        files = sorted(local.glob("*.safetensors")) if local.is_dir() else [local]
        source = repr([local, *((file.stat().st_size, file.stat().st_mtime_ns) for file in files)])
    return cache_folder() / "vectors" / f"{hashlib.sha256(source.encode()).hexdigest()[:24]}.sqlite"


@contextmanager
def _database(file: Path) -> Iterator[sqlite3.Connection]:
    """A cache that is damaged, or can't be written, is no reason to fail."""
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
    table = "CREATE TABLE IF NOT EXISTS vectors (word TEXT PRIMARY KEY, vector BLOB)"
    try:
        database = sqlite3.connect(file, timeout=30)
        database.execute(table)
    except sqlite3.Error:
        database = sqlite3.connect(":memory:")
        database.execute(table)
    with closing(database), suppress(sqlite3.Error), database:
        yield database


def _recall(cache: Path, words: Sequence[str]) -> dict[str, bytes]:
    known: dict[str, bytes] = {}
    if cache.exists():
        with _database(cache) as database:
            for word in words:
                known.update(database.execute("SELECT * FROM vectors WHERE word = ?", (word,)))
    return known
