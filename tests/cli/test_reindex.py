def test_a_reindex_with_the_model_in_use_rebuilds_the_entries_and_search_goes_on(user, own):
    user.text("log", "Cache the dependency layers", "--id", own)

    summary = user.json("reindex")

    assert (summary["model"], summary["embedded"] > 0, summary["failed"]) == (user.json("status")["model"], True, 0)
    assert own in user.text("find", "Should we cache layers?", "--workspace", own)


def test_a_model_that_cannot_be_loaded_changes_nothing(user, tmp_path):
    before = user.json("status")["model"]

    assert "sentence-transformers" in user.error("reindex", "--model", tmp_path)
    assert user.json("status")["model"] == before
