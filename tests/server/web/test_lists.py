from urllib.parse import parse_qs, urlsplit

from decisis.client import operations


def titles(page):
    return page.texts(".rows .line > a")


async def test_each_filter_narrows_a_list_and_a_queue(go, api):
    plain = {"revisitAfter": "2021-01-01", "createdAt": "2020-01-01"}
    marked = {"status": "COMPLETED", "outcome": "FAILED", "tags": ["CI"], "domain": "Builds", "author": "ops"}
    await api.log("plain", **plain)
    await api.log("marked", **plain | marked | {"createdAt": "2020-06-01T12:00Z"})

    for name in ("recent", "due"):
        for filter in ("status=completed", "outcome=failed,partial", "tag=ci", "domain=builds", "author=ops"):
            page = await go(f"/decisions?list={name}&{filter}")
            assert (titles(page), page.text(".total")) == (["marked"], "1 decision"), (name, filter)
        assert titles(await go(f"/decisions?list={name}&since=2020-06-01&until=2020-06-01")) == ["marked"]
    assert titles(await (await go("/node?id=marked")).follow("CI")) == ["marked"]
    assert (await go("/decisions?list=waiting&outcome=failed")).text(".total") == "0 decisions"


async def test_lists_and_searches_page_both_ways_and_keep_their_filters(go, api):
    fields = {"domain": "ci", "revisitAfter": "2021-01-01"}
    await api.log_all([{"id": f"cache {n:02}", "label": f"cache {n:02}", **fields} for n in range(33)])
    await api.log("other", workspace="shop")
    await api.indexed()

    for path in ("/decisions?domain=ci", "/decisions?list=due&domain=ci", "/search?q=cache&domain=ci"):
        first = await go(path)
        second = await first.follow("Next page")
        assert len({*titles(first), *titles(second)}) == len(titles(first) + titles(second)) == 33, path
        assert titles(await second.follow("Previous page")) == titles(first)
        moved = await second.follow("shop")
        assert parse_qs(moved.url.query.decode()) == parse_qs(urlsplit(path).query) | {"workspace": ["shop"]}


async def test_a_change_of_tab_or_a_wrong_value_keeps_the_other_filters(go, api):
    await api.log("kept", tags=["ci"], createdAt="2024-03-31T12:00Z", outcome="FAILED")
    await api.log("waiting", tags=["ci"], createdAt="2024-03-01")
    await api.log("proposal", tags=["ci"], status="PROPOSED")
    await api.log("rejected", tags=["ci"], status="REJECTED")
    await api.log("untagged", createdAt="2024-03-02")

    swapped = await go("/decisions?tag=ci&since=2024-03-31&until=2024-03-01")
    assert titles(swapped) == ["kept", "waiting"]
    assert titles(await swapped.follow("Waiting for an outcome")) == ["waiting"]
    assert "tag=ci" in str((await (await go("/learnings?tag=ci")).follow("Ended")).url)
    for wrong in ("since=soon", "outcome=fine", "order=best", "after=x"):
        refused = await go(f"/decisions?tag=ci&status=taken,proposed&{wrong}")
        assert titles(await refused.follow("Go on without that")) == ["proposal", "kept", "waiting"], wrong


async def test_each_figure_of_the_track_record_is_the_total_of_its_list(go, api):
    exception = {"isException": True, "exceptionType": "urgent"}
    cases = [{"outcome": outcome} for outcome in ("SUCCESSFUL", "FAILED", "UNKNOWN", "UNKNOWN", "PENDING")]
    cases += [{"status": "DEPRECATED"}, {"status": "PROPOSED", **exception}, {"status": "REJECTED"}, exception]
    await api.log_all([{"id": f"d{n}", "label": "A decision", **case} for n, case in enumerate(cases)])
    await api.log("heir", supersedes=["d4", "d7"])

    figures = (await go("/track-record")).soup.select(".figures a")

    counts = [figure.strong.text for figure in figures]
    assert counts == ["8", "1", "0", "1", "4", "2", "1"]
    assert [(await go(figure["href"])).text(".total").split()[0] for figure in figures] == counts


async def test_a_learning_counts_the_notes_on_both_sides_and_can_be_corrected(go, api):
    await api.note("Lunch is at noon", "learning")
    [lunch] = await api.consolidated()
    for id, type in (("two", "INFORMED"), ("three", "CONTRADICTS")):
        await api.add(id)
        await api.link(id, type, lunch["id"])
    assert "2 notes for it, 1 against" in (await go("/learnings?show=disputed")).text(".card")

    page = await (await (await go(f"/node?id={lunch['id']}")).follow("Detach three")).press("Detach it")
    assert page.text("#notes .meta").startswith("2 notes for it ")
    page = await (await page.follow("Reword")).press("Save", content="Lunch is at 12")
    await (await page.follow("Reject")).press("Reject it")

    assert (await go("/learnings")).text(".total") == "0 learnings"
    assert (await go("/learnings?show=ended")).text("h2.line") == "Lunch is at 12 rejected"


async def test_the_events_say_who_did_what_and_go_back(go, api):
    await api.draw(*(f"a{n}>b{n}" for n in range(35)))
    await api.log("cron", label="Use cron", chosen="Cron", author="ops")
    await api.log("queue", label="Use a queue", supersedes=["cron"], author="ops")
    await api.add("gone", label="A secret")
    await api.delete("gone")

    page = await go("/events")

    assert page.texts(".events > li > span")[:5] == [
        "Deleted the observation gone · default",
        "Added the observation (since deleted) · default",
        "Superseded the decision Use cron cron by Use a queue queue · ops · default",
        "Added the decision Use a queue queue · ops · default",
        "Added the decision Use cron cron · ops · default",
    ]
    assert (await (await page.follow("Earlier events")).follow("Later events")).text(".events") == page.text(".events")


async def test_a_number_finds_its_record_in_the_chosen_workspace_only(go, api):
    await api.log_all([{"id": f"team{n}-adr-1", "label": f"Rule {n}", "workspace": f"w{n}"} for n in range(30)])
    await api.log("PEP-484", label="Type hints")
    await api.indexed()

    for number in (0, 17, 29):
        page = await go(f"/search?q=ADR 1&workspace=w{number}")
        assert [link["href"] for link in page.soup.select("main a[href^='/node']")] == [
            f"/node?workspace=w{number}&id=team{number}-adr-1"
        ]
    for text in ("484", "%23484", "decision 484", "pep 484"):
        assert "Type hints" in (await go(f"/search?q={text}")).texts(".results h2")[0], text
    assert "named in the question" not in (await go("/search?q=ADR 484")).text()


async def test_the_inbox_says_that_a_long_proposal_is_unchecked_and_leads_to_its_findings(go, api):
    await api.log("cron", label="Run the jobs from cron", outcome="FAILED")
    await api.log("again", label="Run the jobs from cron", status="PROPOSED", content="It is simple. " * 200)

    inbox = await go("/inbox")

    assert inbox.texts(".proposal .findings") == []
    assert "has not been checked" in inbox.text(".proposal .notice")
    for source, name in ((".deferred", "data-source"), (".deferred a", "href")):
        assert "[cron]" in (await go(inbox.soup.select_one(source)[name])).text(".findings")


async def test_an_unanswered_warning_is_in_the_inbox_and_the_track_record_until_it_is_cited(go, api):
    await api.log("first", label="Buy bigger runners", outcome="FAILED")
    await api.ask(operations.DECISION_LOG, input={"id": "again", "label": "Buy bigger runners"}, review=True)

    assert len((await go("/inbox")).texts("#unanswered .line > a")) == 1
    assert "With an unanswered warning" in (await go("/track-record?workspace=*")).text("main")
    page = await go("/node?id=again")
    assert "Warning: Failed before Unanswered" in page.text("#shown")

    page = await (await page.follow("Cite it")).press("Cite it")

    assert "Unanswered" not in page.text("#shown")
    assert (await go("/inbox")).texts("#unanswered .line > a") == []


async def test_a_page_stops_counting_a_long_list_and_shows_that(go, api, monkeypatch):
    monkeypatch.setattr("decisis.server.web.listing._COUNTED_AT_A_GLANCE", 10)
    monkeypatch.setattr("decisis.server.web.listing._COUNTED", 51)
    await api.log_all([{"label": "d", "revisitAfter": "2021-01-01", "workspace": f"w{n % 2}"} for n in range(51)])

    counts = (await go("/")).texts(".counts li")
    assert {"Proposals 0", "Due for revisit 50+", "Waiting for an outcome 10+"} < set(counts)
    assert "Due for revisit 25" in (await go("/?workspace=w1")).texts(".counts li")
    assert (await go("/decisions")).text(".total") == "51 decisions"
    await api.log()
    assert (await go("/decisions")).text(".total") == "51+ decisions"
    assert (await api.ask("{ nodes { totalCount } }"))["totalCount"] == 52
