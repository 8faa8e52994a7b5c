from benchmarks.faults import under_faults


def test_nothing_acknowledged_is_lost_when_a_service_and_neo4j_are_killed(tmp_path):
    counts, faults = under_faults(tmp_path, ["service", "neo4j"])

    assert min(counts.values()) > 0, counts
    assert faults == dict.fromkeys(faults, 0)
