from unittest.mock import patch

import pytest

from benchmarks.faults import under_faults
from decisis.store.local_neo4j.config import STORE_SETTINGS
from tests.conftest import PLAN_ONCE

pytestmark = pytest.mark.slow


@patch.dict(STORE_SETTINGS, PLAN_ONCE)
def test_nothing_acknowledged_is_lost_when_a_service_and_neo4j_are_killed(tmp_path):
    counts, faults = under_faults(tmp_path, ["service", "neo4j"], writers=4)

    assert min(counts.values()) > 0, counts
    assert faults == dict.fromkeys(faults, 0)
