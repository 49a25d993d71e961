"""The `lantm` command. A subcommand is imported only when it runs, so that help is instant."""

import codecs
import io
import sys
import unicodedata
from pkgutil import resolve_name
from typing import Any

import click

from lantm_core.core.errors import LantmError
from lantm_core.core.process import collect_garbage_rarely, use_one_blas_thread

# Where each command is, and its line in the help.
_COMMANDS = {
    "app": ("cli.app:command", "Open the app in your browser."),
    "train": ("features.train.command:command", "Train a topic model and write its tables."),
    "refit": ("features.steering.command:command", "Exclude, split or add topics, and fit again."),
    "edit": ("features.steering.command:edit", "Merge, name or hide topics, without fitting."),
    "import": ("features.data.command:command", "Turn exports into tables of documents and links."),
    "search": ("features.data.command:search", "Fetch the papers on a subject from OpenAlex."),
    "field": ("features.field.command:command", "Count who publishes what, and with whom."),
    "sweep": ("features.tuning.command:command", "Compare values of ξ and K."),
    "predict": ("features.new_documents.command:command", "Find the topics of new documents."),
    "report": ("publish.command:command", "Write a project's manuscript, report or zip."),
    "check-openalex": (
        "features.data.command:check_openalex",
        "Check that OpenAlex answers as expected.",
    ),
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
        command: click.Command = resolve_name(f"lantm_core.{_COMMANDS[cmd_name][0]}")
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        # A pipe on Windows is cp1252, which has no ξ, and none of many users' words.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors=_SPELL_OUT)
        return super().main(*arguments, **options)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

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
    use_one_blas_thread()
