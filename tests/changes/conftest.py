import os

import pytest

from tests.changes.clone import Clone


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A new repository named shop, as the working folder. A developer's own git settings do not reach it."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (tmp_path / "shop").mkdir()
    monkeypatch.chdir(tmp_path / "shop")
    return Clone(tmp_path / "shop")
