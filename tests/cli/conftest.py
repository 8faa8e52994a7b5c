import uuid

import pytest

from tests.cli.running import served_user


@pytest.fixture(scope="module")
def served(tmp_path_factory, neo4j_settings):
    with served_user(tmp_path_factory.mktemp("home"), neo4j_settings) as user:
        yield user


@pytest.fixture
def own():
    """A name that no other test uses, for a workspace and the start of ids."""
    return f"t{uuid.uuid4().hex[:8]}"


@pytest.fixture
def user(served, own):
    return served.but(workspace=own, author="tester")
