import subprocess

import pytest

from decisis.client.defaults import workspace_for
from decisis.client.repository import CONFIG_FILE, Config, read_config
from decisis.model.errors import Invalid
from decisis.model.settings import Settings


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def repository(folder, origin=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", f"Start {folder}")
    if origin:
        git(folder, "remote", "add", "origin", origin)
    return folder


def test_the_committed_file_names_the_workspace_and_the_records(tmp_path):
    shop = repository(tmp_path / "shop")
    config = Config(shop, "Läden", shop / "docs" / "adr")
    (shop / CONFIG_FILE).write_bytes(b"\xef\xbb\xbf" + config.as_bytes())

    assert read_config(shop / "src") == config
    assert workspace_for(Settings(), place=shop) == "Läden"
    assert workspace_for(Settings(workspace="set"), place=shop) == "set"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<<<<<<< HEAD", "cannot be read"),
        ("[]", "must name one workspace"),
        ('{"workspace": "*"}', "must name one workspace"),
        ('{"workspace": "shop", "records": "../elsewhere"}', "inside the repository"),
        ('{"workspace": "shop", "records": ".git/hooks"}', "inside the repository"),
        ('{"workspace": "shop", "records": 3}', "inside the repository"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    shop = repository(tmp_path / "shop")
    (shop / CONFIG_FILE).write_text(text)

    with pytest.raises(Invalid, match=message):
        read_config(shop)
