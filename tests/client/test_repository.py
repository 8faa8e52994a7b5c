import subprocess

import pytest

from decisis.client.defaults import workspace_for
from decisis.client.repository import CONFIG_FILE, Checkout, Config, read_config
from decisis.client.workspaces import repository_workspace
from decisis.model.errors import Invalid
from decisis.model.home import Home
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


@pytest.fixture
def workspace(tmp_path):
    def of(folder, stored=(), home="home"):
        return repository_workspace(folder, Home(tmp_path / home), lambda names: stored)

    return of


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/North/Backend.git",
        "https://me:word@example.com:8443/north/backend/",
        "git@example.com:north/backend.git",
        "ssh://git@example.com:22/north/backend",
        "https://example.com/north/_git/backend",
    ],
)
def test_every_spelling_of_a_remote_is_one_address(tmp_path, url):
    assert Checkout.at(repository(tmp_path / "any", url)).address == "example.com/north/backend"


@pytest.mark.parametrize(("origin", "name"), [("git@example.com:club/garden.git", "club/garden"), (None, "garden")])
def test_clones_worktrees_and_a_renamed_checkout_are_one_workspace(tmp_path, workspace, origin, name):
    garden = repository(tmp_path / "garden", origin)
    git(garden, "commit", "--allow-empty", "-m", "More")
    git(garden, "worktree", "add", "../hotfix")
    git(tmp_path, "clone", "--depth=1", garden.as_uri(), "ci")

    assert {workspace(tmp_path / folder) for folder in ("garden", "hotfix", "ci")} == {name}
    assert workspace(tmp_path / "ci", home="another") == name
    orchard = garden.rename(tmp_path / "orchard")
    assert repository_workspace(orchard, Home(tmp_path / "home")) == workspace(orchard) == name


@pytest.mark.parametrize("stored", [(), ["backend"], None], ids=["new", "from a release", "out of reach"])
@pytest.mark.parametrize("remote", ["https://example.com/{}/backend", "https://{}.example.com/team/backend", ""])
def test_two_repositories_of_one_name_are_two_workspaces(tmp_path, workspace, remote, stored):
    north, south = (repository(tmp_path / side / "backend", remote.format(side)) for side in ("north", "south"))

    names = workspace(north, stored), workspace(south, stored)

    assert names[0] != names[1]
    assert stored == () or names[0] == "backend"
    assert tuple(repository_workspace(folder, Home(tmp_path / "home")) for folder in (north, south)) == names


def test_each_checkout_keeps_the_workspace_that_the_store_has_under_its_name(tmp_path, workspace):
    new, old, other = (repository(tmp_path / name, "git@example.com:acme/shop") for name in ("new", "shop", "shop2"))

    assert [workspace(folder, ["shop", "shop2"]) for folder in (new, old, other)] == ["shop", "shop", "shop2"]


def test_the_folder_that_a_checkout_has_left_may_hold_another_repository(tmp_path, workspace):
    garden = repository(tmp_path / "garden")
    git(garden, "commit", "--amend", "--allow-empty", "-m", "The first")

    assert workspace(garden) == workspace(garden.rename(tmp_path / "orchard")) != workspace(repository(garden))


def test_a_checkout_keeps_its_workspace_when_it_gets_another_remote(tmp_path, workspace):
    shop = repository(tmp_path / "shop", "git@example.com:acme/shop")
    before = workspace(shop)
    git(shop, "remote", "set-url", "origin", "git@example.com:buyer/store")

    assert workspace(shop) == before == "acme/shop"


def test_a_name_in_one_repositorys_file_is_not_given_to_another(tmp_path, workspace):
    north, south = (repository(tmp_path / side / "api", f"git@example.com:{side}/api") for side in ("north", "south"))
    (north / CONFIG_FILE).write_text('{"workspace": "api"}')

    assert [workspace(folder, ["api"]) for folder in (north, south)] == ["api", "south/api"]
