"""Has the store take in the records that a pull or a checkout changed, while the agent goes on."""

import os
from pathlib import Path

from decisis.agents.hooks.adapters import ADAPTERS, Payload
from decisis.client.syncing import catch_up_in_background
from decisis.model.home import Home, default_home


def catch_up(payload: Payload) -> None:
    if event := next(filter(None, (adapter.read(payload) for adapter in ADAPTERS)), None):
        home = Home(Path(os.environ.get("DECISIS_HOME") or default_home()).expanduser())
        catch_up_in_background(event.folder, home)
