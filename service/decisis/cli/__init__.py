"""The `decisis` command. Each command imports what it needs when it runs, so that --help answers at once."""

from collections.abc import Callable
from typing import Annotated

import typer

from decisis.cli import find, importing, mcp, reindex, service, show, writing

app = typer.Typer(
    name="decisis",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: dict[str, Callable[..., None]] = {
    "serve": service.serve,
    "import": importing.import_file,
    "find": find.find,
    "show": show.show,
    "log": writing.log,
    "outcome": writing.outcome,
    "supersede": writing.supersede,
    "mcp": mcp.mcp,
    "reindex": reindex.reindex,
    "status": service.status,
    "stop": service.stop,
}
for _name, _command in _COMMANDS.items():
    # A summary that is given is wrapped; one that is derived would be cut off.
    app.command(_name, short_help=(_command.__doc__ or "").partition("\n")[0])(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"decisis {version('decisis')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """The memory of what agents and teams decided, why, and how it turned out.

    Commands use the service at DECISIS_URL, or else the local one, which they start if need be.
    """


def main() -> None:
    app(prog_name="decisis")
