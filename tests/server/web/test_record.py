"""What a record's page says has to be so."""

from itertools import pairwise

from tests.support import tool


async def test_the_whole_chain_shows_though_citations_fill_the_column(go, api):
    chain = ["PEP-241", "PEP-314", "PEP-345", "PEP-426", "PEP-566"]
    later = [
        {"id": new, "label": "Metadata", "supersedes": [old], "informedBy": chain[:1], "alternatives": ["An option"]}
        for old, new in pairwise(chain)
    ]
    await api.log_all([{"id": chain[0], "label": "Metadata"}, *later])
    await api.supersede("PEP-345", "PEP-566", split=True)
    await api.draw(*(f"citer{n}>x{n}" for n in range(10)))
    await api.add_graph(edges=[{"from": chain[0], "to": f"citer{n}", "type": "INFORMED"} for n in range(10)])

    page = await go("/node?id=PEP-241&depth=4")

    assert [step.split()[0] for step in page.texts(".chain li")] == chain
    assert "Now current: PEP-566 Metadata" in page.text(".notice")
    assert len(page.soup.select(".lineage .edge.supersedes")) == 4
    assert "An option" not in page.text(".lineage")


async def test_the_timeline_dates_a_supersession_itself_and_keeps_the_outcome_of_a_much_cited_decision(go, api):
    await api.log("old", createdAt="2020-01-01")
    await api.log("new", createdAt="2019-01-01")
    await api.draw(*(f"citer{n}>x" for n in range(45)))
    await api.add_graph(edges=[{"from": "old", "to": f"citer{n}", "type": "INFORMED"} for n in range(45)])
    await api.outcome("old", "FAILED", notes="It ran twice", createdAt="2021-01-01")
    today = (await api.supersede("old", "new"))["old"]["updatedAt"][:10]

    page = await go("/node?id=old")

    assert page.texts("#timeline li") == [
        "2020-01-01This decision",
        "2021-01-01led to It ran twice failed",
        f"{today}superseded by new",
    ]
    assert "All 45" in page.text("#citations")


async def test_the_history_goes_back_to_the_start_with_changed_words_and_removed_evidence(go, api):
    opening = "A long opening. " * 30
    await api.add("profile")
    await api.log("keep", context=f"{opening}Keep 0 days.", informedBy=["profile"])
    await api.unlink("profile", "INFORMED", "keep")
    for days in range(1, 32):
        await api.update("keep", context=f"{opening}Keep {days} days.", author="ops")

    page = await go("/node?id=keep")
    assert (page.texts(".history del")[0], page.texts(".history ins")[0]) == ("30", "31")
    first = await page.follow("Earlier changes")
    second = await first.follow("Earlier changes")

    assert first.texts("ins") + second.texts("ins") == [str(days) for days in range(31, 0, -1)]
    assert second.texts(".history p")[-2:] == ["Removed evidence: profile", "Recorded"]
    assert not second.soup.select("[rel=next]")


async def test_an_outcome_that_was_rewritten_says_by_whom(go, api):
    await api.log("cache")
    await api.outcome("cache", "FAILED", id="result", notes="Slower", author="first-agent")

    form = await go("/edit?id=result")
    page = await form.press("Save", result="successful", content="Faster", author="second-agent")

    assert "Faster successful" in page.text("#outcomes")
    assert "first recorded by first-agent · edited by second-agent" in page.text("#outcomes")
    assert "Slower" not in page.text("#timeline")


async def test_the_form_for_a_time_keeps_the_state_shown_and_an_early_time_leads_on(go, api):
    await api.log("cache", label="First")
    await api.update("cache", label="Second")
    await api.update("cache", label="Third")
    third, second, _ = [one["recordedAt"] for one in (await api.node("cache", "history { recordedAt }"))["history"]]

    page = await go(f"/node?id=cache&as_of={second[:26]}")
    assert (await page.press("Show")).text("h1") == "Second"
    assert (await page.press("Show", as_of=third[:19], shown="")).text("h1") == "Third"
    early = await page.press("Show", as_of="2001-01-01T00:00")
    assert (await early.follow("See its first version")).text("h1") == "First"


async def test_a_selection_names_the_rule_behind_each_verdict_and_the_fallback(go, api):
    await api.apply(
        {"name": "only-psql", **tool(allow="psql")},
        {"name": "no-curl", **tool(deny="curl")},
        {"name": "likes-make", **tool(prefer="make")},
    )
    relaxed = await api.select(candidates=["bash", "curl"], strict=False)
    strict = await api.select(candidates=["bash", "psql"])

    page = await go(f"/node?id={relaxed['id']}")
    assert "the allow list of only-psql left no tool" in page.text(".notice")
    assert page.texts("#choice li") == ["Selected bashAllowed by the fallback.", "Denied curlDenied by no-curl."]
    assert "no effect on this choice: likes-make." in page.text()
    assert (await go(f"/node?id={strict['id']}")).texts("#choice li") == [
        "Selected psqlAllowed by only-psql.",
        "Denied bashNot on the allow list of only-psql.",
    ]


async def test_a_text_can_be_read_as_it_was_written(go, api):
    await api.log("cron", context="Use **cron**.\n\n[note]: unused 'An agent reads this'")

    page = await (await go("/node?id=cron")).follow("as written")

    assert page.text("article pre") == "Use **cron**. [note]: unused 'An agent reads this'"


async def test_an_unknown_address_gets_a_page_unless_a_program_asks(go):
    page = await go("/no/such/page")

    assert (page.status, page.text("h1"), len(page.soup.select("[role=search]"))) == (404, "Not found", 1)
    assert (await page.client.get("/no/such/page", headers={"accept": "application/json"})).text == "Not Found"


async def test_an_outcomes_measurements_are_listed_by_name(go, api):
    await api.log("cache")
    await api.outcome("cache", "SUCCESSFUL", metrics={"build_minutes": 12, "runner": "<old>", "runs": [1, 2]})

    page = await go("/node?id=cache")

    assert page.texts("#outcomes dt") == ["build minutes", "runner", "runs"]
    assert page.texts("#outcomes dd") == ["12", "<old>", "1, 2"]


async def test_now_current_names_only_what_holds(go, api):
    await api.log("first", label="Nightly cron")
    await api.log("rests", informedBy=["first"])
    await api.log("second", supersedes=["first"])
    await api.update("second", status="DEPRECATED")

    for path in ("/node?id=first", "/decisions", "/search?q=Nightly cron", "/node?id=rests"):
        assert "current" not in (await go(path)).text().lower(), path
    assert "its last successor, second, is deprecated" in (await go("/node?id=first")).text(".notice")
    assert await api.decision("rests", "concerns { current { id } }") == {"concerns": [{"current": []}]}

    await api.supersede("second", "rests")
    assert (await go("/node?id=rests")).texts(".notice") == []
    assert "Now current: rests" in (await go("/node?id=first")).text(".notice")
