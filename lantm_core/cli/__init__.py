"""The `lantm` command. A subcommand is imported only when it runs, so that help is instant."""

import codecs
import io
import keyword
import sys
import unicodedata
from importlib import import_module
from typing import Any

import click

from lantm_core.errors import LantmError
from lantm_core.process import collect_garbage_rarely

_COMMANDS = {
    "app": "Open the app in your browser.",
    "train": "Train a topic model and write its tables.",
    "refit": "Exclude, split or add topics, and fit a project again.",
    "import": "Turn exports into one table of documents and one of links.",
    "search": "Fetch the papers on a subject from OpenAlex.",
    "sweep": "Compare values of ξ and K.",
    "predict": "Find the topics of new documents with a saved project.",
    "report": "Write a project's report as one HTML file.",
    "check-openalex": "Check that OpenAlex answers as expected.",
}

_SPELL_OUT = "lantm-spell-out"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """`xi` for ξ, `c` for č, and an escape for any other character that the output lacks."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    name = unicodedata.name(character, "")
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    if name.startswith("GREEK SMALL LETTER "):
        plain = name.split()[3].lower()
    return plain or character.encode("ascii", "backslashreplace").decode(), error.start + 1


codecs.register_error(_SPELL_OUT, _spell_out)


class _BadInput(click.ClickException):
    exit_code = 2


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = cmd_name.replace("-", "_") + "_" * keyword.iskeyword(cmd_name)
        command: click.Command = import_module(f".{module}", __name__).command
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        # A pipe on Windows is cp1252, which has no ξ, and none of many users' words.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors=_SPELL_OUT)
        return super().main(*arguments, **options)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LantmError as error:
            raise _BadInput(str(error)) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lantm-explorer", prog_name="LANTM Explorer")
def main() -> None:
    """Find the themes in a collection of linked documents."""
    collect_garbage_rarely()
