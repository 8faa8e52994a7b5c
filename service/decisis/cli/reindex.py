"""The reindex command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from decisis.cli.common import AsJson, connected, print_json
from decisis.cli.progress import counted, steps
from decisis.cli.terminal import plain
from decisis.client import operations

if TYPE_CHECKING:
    from decisis.core.search.reindex import Reindexed
    from decisis.model.settings import Settings


def reindex(
    model: Annotated[
        str | None,
        Option(help="A sentence-transformers model or its folder. Default: DECISIS_MODEL, or the one in use."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Build the search entries anew, while search goes on. A second run resumes."""
    import asyncio

    from pydantic import SecretStr

    from decisis.cli.service import neo4j_password

    with connected(as_json) as (connection, settings):
        if not settings.neo4j_uri:
            uri = connection.execute(operations.IDENTITY)["status"]["neo4jUri"]
            login = {"neo4j_user": "neo4j", "neo4j_password": SecretStr(neo4j_password(settings, connection.url))}
            settings = settings.model_copy(update={"neo4j_uri": uri, "neo4j_database": None, **login})
        summary = asyncio.run(_reindex(settings, model or settings.model))

    if as_json:
        return print_json(asdict(summary))
    failed = f" {summary.failed:,} failed: see `decisis status`." if summary.failed else ""
    return print(plain(f"Search now uses {summary.model}. {summary.embedded:,} nodes were embedded.{failed}"))


async def _reindex(settings: "Settings", wanted: str | None) -> "Reindexed":
    from decisis.core.search.models import load_model, model_name
    from decisis.core.search.reindex import model_in_use, reindex
    from decisis.server.store import connect_with_settings
    from decisis.store import migrate

    async with connect_with_settings(settings, settings.neo4j_uri or "") as database:
        with steps() as report:
            await migrate(database, report)
            model = await load_model(model_name(wanted or await model_in_use(database)), settings, report)
        with counted() as progress:
            return await reindex(database, model, progress)
