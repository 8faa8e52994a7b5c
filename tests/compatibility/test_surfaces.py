"""A program that was written against a release finds all that it used. These tests need no database."""

import json

import pytest

from tests.cli.running import User
from tests.compatibility import in_process, surfaces
from tests.compatibility.losses import losses, schema_losses
from tests.compatibility.releases import ROOT
from tests.compatibility.removed import REMOVED


@pytest.fixture(scope="module")
def declared():
    return surfaces.declared(json.loads(json.dumps(in_process.everything())))


def test_the_graphql_schema_has_lost_nothing(release):
    # Another test holds this file equal to the schema that is served.
    today = (ROOT / "schema.graphql").read_text(encoding="utf-8")

    assert set(schema_losses(release.text("schema.graphql"), today)) - REMOVED == set()


@pytest.mark.parametrize("surface", ["python", "commands", "settings"])
def test_what_is_declared_has_lost_nothing(release, declared, surface):
    assert set(losses(release.json(surface), declared[surface])) - REMOVED == set()


def test_the_mcp_tools_have_lost_nothing(release, tmp_path):
    frozen = release.json("mcp")

    assert set(losses(frozen, surfaces.mcp(User(tmp_path), frozen["groups"]))) - REMOVED == set()
