"""The command that trains a run again from the same files."""

import shlex
from collections.abc import Iterable, Iterator

from lantm_core.data.corpus import FileReport
from lantm_core.data.settings import ImportSettings, Settings, TextSettings
from lantm_core.plots.xml_text import one_line
from lantm_core.run import Run

# Stated even at their defaults, which depend on the corpus or matter to a reader.
_ALWAYS = ("model", "topics", "xi", "seed")
_IN_MEMORY = "DataFrame"


def reproduction(run: Run) -> str:
    """The command, under comments that say where to run it and which files it was."""
    files = _named_files(run.corpus.report.files)
    notes = ["Run this in the folder that holds the files. Edits to topics are not repeated."]
    for name, file in files:
        if file.sha256:
            notes.append(f"SHA-256 {file.sha256}  {one_line(name)}")
        elif file.format == _IN_MEMORY:
            notes.append(f"The {one_line(file.name)} came from memory: save it as {name} first.")
        if file.format == "Text files":
            notes.append(f"{one_line(name)} holds the {file.records:,} text files.")
    if look_up := run.corpus.report.look_up:
        notes += [f"SHA-256 {sha256}  {one_line(name)}" for name, sha256 in look_up.files.items()]
        if not look_up.files:
            notes.append(f"OpenAlex may answer otherwise than it did on {one_line(look_up.date)}.")
    comments = [f"# {note}" for note in dict.fromkeys(notes)]
    return "\n".join([*comments, shlex.join(train_arguments(run))])


def train_arguments(run: Run) -> list[str]:
    report, model = run.corpus.report, run.settings.model
    files = _named_files(report.files)
    documents = _paths(name for name, file in files if not file.holds_links)
    links = _paths(name for name, file in files if file.holds_links)
    answers = _paths(report.look_up.files if report.look_up else ())
    return [
        *("lantm", "train", *documents),
        *(path for path in answers if path not in documents),
        *(part for path in links if path not in documents for part in ("--links", path)),
        *_flags(model, run.model.defaults()),
        *_flags(run.settings.text, TextSettings(**model.text_defaults())),
        *_flags(report.settings, ImportSettings()),
        *("--out", "results"),
    ]


def _named_files(files: list[FileReport]) -> list[tuple[str, FileReport]]:
    """Different files that were given under one name, as savedrecs.txt often is, are numbered."""
    contents: dict[str, list[str]] = {}
    named = []
    for place, file in enumerate(files):
        in_memory = file.format == _IN_MEMORY
        name = ("links.csv" if file.holds_links else "documents.csv") if in_memory else file.name
        content, seen = file.sha256 or str(place), contents.setdefault(name, [])
        seen += [content] * (content not in seen)
        named.append((f"{n + 1}-{name}" if (n := seen.index(content)) else name, file))
    return named


def _paths(names: Iterable[str]) -> list[str]:
    """What the user gave: for a member of a folder, zip or workbook, its holder."""
    holders = dict.fromkeys(name.split("/")[0] for name in names)
    return [f"./{name}" if name.startswith("-") else name for name in holders]


def _flags(settings: Settings, defaults: Settings) -> Iterator[str]:
    for name, value in sorted(settings, key=lambda field: field[0] != "model"):
        if value == getattr(defaults, name) and name not in _ALWAYS:
            continue
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            for item in value if isinstance(value, tuple) else (value,):
                yield from (f"--{flag}", str(item))
