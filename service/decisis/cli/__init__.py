"""The `decisis` command. Each command imports what it needs when it runs, so that --help answers at once."""

from collections.abc import Callable
from typing import Annotated

import typer

from decisis.cli import (
    adr,
    backup,
    browser,
    check,
    decisions,
    delete,
    download,
    erase,
    find,
    history,
    hooks,
    imports,
    keys,
    learnings,
    listing,
    mcp,
    nodes,
    paths,
    proposals,
    prune,
    queue,
    reindex,
    review,
    rules,
    service,
    show,
    stop,
    suggest,
    sync,
    track_record,
    watch,
)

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
    "setup": hooks.setup,
    "import": imports.import_file,
    "sync": sync.sync,
    "suggest": suggest.suggest,
    "find": find.find,
    "list": listing.list_nodes,
    "review": review.review,
    "show": show.show,
    "history": history.history,
    "track-record": track_record.track_record,
    "watch": watch.watch,
    "browser": browser.browser,
    "log": decisions.log,
    "cite": review.cite,
    "outcome": decisions.outcome,
    "revisit": decisions.revisit,
    "supersede": decisions.supersede,
    "edit": nodes.edit,
    "delete": delete.delete,
    "erase": erase.erase,
    "goal": nodes.goal,
    "proposals": proposals.proposals,
    "accept": proposals.accept,
    "reject": proposals.reject,
    "reopen": proposals.reopen,
    "paths": paths.paths,
    "learnings": learnings.learnings,
    "consolidate": learnings.consolidate,
    "detach": learnings.detach,
    "mcp": mcp.mcp,
    "hook": hooks.hook,
    "export": backup.export,
    "restore": backup.restore,
    "check": check.check,
    "prune": prune.prune,
    "reindex": reindex.reindex,
    "download": download.download,
    "status": service.status,
    "stop": stop.stop,
}
_ADR_COMMANDS: dict[str, Callable[..., None]] = {"write": adr.write}
_GROUPS: dict[str, tuple[str, dict[str, Callable[..., None]]]] = {
    "rules": (
        "Manage the rules that choose an agent's tools.",
        {"apply": rules.apply, "list": rules.list_rules, "test": rules.test},
    ),
    "keys": (
        "Manage the keys that open a tenant.",
        {"create": keys.create, "list": keys.list_keys, "revoke": keys.revoke},
    ),
    "queue": (
        "Deal with the notes that agents on this machine have not delivered.",
        {"list": queue.list_items, "retry": queue.retry, "drop": queue.drop},
    ),
    "adr": ("Keep a folder of architecture decision records in step with Decisis.", _ADR_COMMANDS),
}


def _add(group: typer.Typer, commands: dict[str, Callable[..., None]]) -> typer.Typer:
    for name, command in commands.items():
        # A summary that is given is wrapped; one that is derived would be cut off.
        summary = (command.__doc__ or "").partition("\n")[0]
        group.command(name, short_help=summary, cls=review.ReviewCommand if command is review.review else None)(command)
    return group


_add(app, _COMMANDS)
for _name, (_summary, _commands) in _GROUPS.items():
    _group = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help=_summary, short_help=_summary)
    app.add_typer(_add(_group, _commands), name=_name)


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
