"""The forms, without script. None may lose or misplace what was typed."""

import re

from tests.server.web.visitor import visit


async def decisions(api, select="label"):
    return await api.ask(f"{{ recentDecisions {{ {select} }} }}")


async def signed_in(http, key):
    http.cookies.delete("decisis_key_")
    return await (await visit(http, "/")).press("Sign in", key=key["x-api-key"])


async def test_a_form_from_one_tenant_is_not_saved_into_another(http, key_for, api, other_api):
    ours, theirs = await key_for(api.tenant), await key_for(other_api.tenant)
    await signed_in(http, ours)
    form = await visit(http, "/log")
    await signed_in(http, theirs)

    held = await form.press("Log it", label="Ours alone", context="Two\nlines")
    assert "under another tenant" in held.alert
    held = await held.press("Sign in", key=theirs["x-api-key"])
    assert "under another tenant" in held.alert and theirs["x-api-key"] not in str(held.soup)
    await (await held.press("Sign in", key=ours["x-api-key"])).press("Log it")

    assert await decisions(api, "label context") == [{"label": "Ours alone", "context": "Two\nlines"}]
    assert await decisions(other_api) == []


async def test_a_revoked_key_keeps_the_draft(http, key_for, api, secured):
    await signed_in(http, await key_for(api.tenant, "WRITE"))
    form = await visit(http, "/log")
    await api.ask('mutation { keyRevoke(id: "write key") { key { id } } }')
    secured.authenticator.forget()

    held = await form.press("Log it", label="A draft", rejected=["Cron", "Kafka"])
    assert "revoked" in held.alert and "A draft" in held.text("textarea")
    held = await held.press("Sign in", key="wrong")
    restored = await held.press("Sign in", key=(await key_for(api.tenant))["x-api-key"])

    assert (restored.values()["label"], restored.values()["rejected"]) == (["A draft"], ["Cron", "Kafka"])
    assert await decisions(api) == []


async def test_a_key_that_may_only_propose_is_offered_no_more(http, key_for, api):
    await api.log("cron")
    await signed_in(http, await key_for(api.tenant, "PROPOSE"))
    page = await visit(http, "/node?id=cron")
    assert page.texts(".actions a") == ["Record an outcome", "Propose a replacement"]

    form = await page.follow("Propose a replacement")
    assert "Log it" not in form.text(".buttons")
    proposal = await form.press("Propose it", label="A queue", why="It ran twice")
    assert proposal.texts(".actions a") == ["Edit", "Withdraw"]
    assert (await (await proposal.follow("Edit")).press("Save", label="Queues")).text("h1") == "Queues"

    assert not (await visit(http, "/inbox")).soup.select(".resolve")
    for path in ("accept", "reject", "edit", "supersede", "undo", "revisit", "delete"):
        assert (await visit(http, f"/{path}?id=cron")).status == 403, path
    assert await decisions(api, "status") == [{"status": "PROPOSED"}, {"status": "ACTIVE"}]


async def test_a_proposer_withdraws_only_its_own_open_proposal(http, key_for, api):
    await api.log("theirs", status="PROPOSED")
    await signed_in(http, await key_for(api.tenant, "PROPOSE"))
    forms = {}
    for label in ("Withdrawn", "Accepted"):
        forms[label] = await (await (await visit(http, "/log")).press("Propose it", label=label)).follow("Withdraw")
    await api.update((await decisions(api, "id"))[0]["id"], status="ACTIVE")

    withdrawn = await forms["Withdrawn"].press("Withdraw it")
    for page in (withdrawn, await visit(http, "/events"), await visit(http, "/decisions")):
        shown = page.text(".heading, .notice, .history, .events, .rows").lower()
        assert "withdr" in shown and "reject" not in shown, page.url
    assert "has become active" in (await forms["Accepted"].press("Withdraw it")).alert
    assert (await (await visit(http, "/withdraw?id=theirs")).press("Withdraw it")).status == 403

    stored = await api.ask("{ nodes(filter: {kinds: [DECISION]}) { nodes { status } } }")
    assert [node["status"] for node in stored["nodes"]] == ["ACTIVE", "REJECTED", "PROPOSED"]


async def test_a_form_that_is_sent_again_makes_no_duplicate_and_loses_no_change(go, api):
    form = await go("/log")
    await form.press("Log it", label="Use cron")

    await form.press("Log it", label="Use cron")
    reloaded = await (await go("/log")).press("Log it", label="Use cron")
    changed = await form.press("Log it", label="Use a queue")

    assert "saved as Use cron" in reloaded.alert and "saved as Use cron" in changed.alert
    assert await decisions(api) == [{"label": "Use cron"}]
    await changed.press("Log it")
    assert len(await decisions(api)) == 2


async def test_a_replacement_keeps_the_goal_domain_and_reason_which_can_be_corrected_and_undone(go, api):
    await api.add("invoices", "GOAL", workspace="shop")
    await api.log("cron", parent="invoices", domain="billing", workspace="shop")

    form = await (await go("/supersede?id=cron")).press("Write a new decision in its place", why="It ran twice")
    await form.press("Log it", label="A queue")
    new, old = await decisions(
        api, "workspace domain supersededReason edges(types: [LEADS_TO]) { edges { from { id } } }"
    )
    assert (new | {"supersededReason": "It ran twice"}) == old

    page = await (await (await go("/node?id=cron")).follow("Correct the reason")).press("Save", why="It overlapped")
    assert "Why: It overlapped" in page.text(".notice")
    await (await page.follow("Undo the supersession")).press("Undo it")
    assert await api.node("cron", "status supersededReason") == {"status": "ACTIVE", "supersededReason": None}


async def test_a_picker_finds_any_record_by_title_or_number_and_drops_nothing_typed(go, api):
    goals = [{"id": f"g{n}", "kind": "GOAL", "label": f"Goal {n}"} for n in range(9)]
    await api.add_graph(
        [{"id": "old", "kind": "GOAL", "label": "Faster builds", "workspace": "ci", "createdAt": "2020-01-01"}, *goals]
    )
    await api.log("shop-0007-0123456789", label="Kafka", status="REJECTED")
    await api.cypher(
        "MATCH (node:Decision {tenant: $tenant, label: 'Kafka'}) SET node.recordNumber = '0007', node.recordFile = '0007-kafka.md'"
    )
    form = await go("/log?workspace=default")
    assert "Search for any other" in form.text("#pick-parent")

    assert (await form.press("Find", parent_q="FAST bui")).soup.select_one(".offered input")["value"] == "old"
    assert (await form.press("Log it", label="Cache", parent_q="Goal")).alert.startswith("Pick a record under “Goal”")
    page = await form.press("Log it", label="Cache", parent_q="faster builds", evidence_q="ADR 7")
    assert "· ci" in page.text(".heading") and "Faster builds" in page.text("#timeline")
    assert "ADR 7 Kafka" in page.text("#evidence")

    replace = await (await page.follow("Supersede")).press("Find", new_q="kafka")
    assert "ADR 7 Kafka rejected" in replace.text(".offered")
    assert (await replace.press("Supersede it")).alert.startswith("ADR 7 “Kafka” was rejected")


async def test_an_edit_saves_only_what_was_touched_and_shows_a_conflict(go, api):
    untouched = {
        "content": "\n    code\r\nmore \n",
        "confidence": 0.333,
        "tags": ["a, b"],
        "revisitAfter": "2030-01-01T09:30:00+00:00",
    }
    await api.add("profile")
    await api.log("keep", context="Keep 30 days", informedBy=["profile"], **untouched)
    form = await go("/edit?id=keep")
    await api.update("keep", context="Keep 60 days", domain="storage", author="ops")

    conflict = await form.press("Save", context="Keep 90 days", evidence=[])
    assert (conflict.status, conflict.texts("ins")) == (409, ["60", "storage"])
    assert "What ops changed" in conflict.text(".conflict") and "You both changed “Context”" in conflict.text(
        ".conflict"
    )
    assert (await api.decision("keep", "context"))["context"] == "Keep 60 days"
    await api.outcome("keep", "PARTIAL")
    await conflict.press("Save")

    stored = await api.decision("keep", "context domain informedBy { id } content confidence tags revisitAfter")
    assert stored == {"context": "Keep 90 days", "domain": "storage", "informedBy": [], **untouched}


async def test_a_proposal_that_changed_after_it_was_read_is_not_accepted(go, api):
    await api.log("queue", status="PROPOSED")
    inbox = await go("/inbox")
    await api.update("queue", label="Something else")

    refused = await inbox.press("Accept", reason="Fine")

    assert "has been edited since you read it" in refused.alert and refused.values()["reason"] == ["Fine"]
    assert await decisions(api, "status") == [{"status": "PROPOSED"}]
    assert "Something else" in refused.text("#changes ins")
    again = await refused.press("Accept it")
    await api.update("queue", rationale="Slipped in")
    last = await again.press("Accept it", read="2")
    assert "Slipped in" in last.text("#changes")
    assert await decisions(api, "status") == [{"status": "PROPOSED"}]
    await last.press("Accept it", read="3")
    await api.update("queue", label="A third thing")
    assert "Its text has changed since" in (await go("/node?id=queue")).text(".notice")


async def test_errors_use_the_labels_and_titles_of_the_page(go, api):
    await api.log("mem_1_aaaaaaaaaaaaaaaaaaaaaa", label="Use cron")
    await api.log("mem_2_bbbbbbbbbbbbbbbbbbbbbb", label="Use a queue", supersedes=["mem_1_aaaaaaaaaaaaaaaaaaaaaa"])
    await api.log("stream")
    log, replace = await go("/log"), await go("/supersede?id=mem_1_aaaaaaaaaaaaaaaaaaaaaa")

    assert (await log.press("Log it", label=" ")).alert == "“What was decided” must not be blank."
    assert (await log.press("Log it", label="A", revisit_after="soon")).alert.startswith("“Revisit after” is 'soon'")
    assert (await log.press("Log it", label="A", paths="src/{db")).alert.startswith("“Paths” ")
    assert (await log.press("Log it", label="A", into="w" * 201)).alert.startswith("“Workspace” has 201 characters")
    assert (await replace.press("Save", new="stream")).alert.startswith(
        "“Use cron” (…aaaaaa) has already been superseded by “Use a queue” (…bbbbbb)."
    )


async def test_an_admin_deletes_after_being_asked_and_a_draft_about_it_can_still_be_copied(go, api):
    await api.log("cron")
    outcome, asked = await go("/outcome?id=cron"), await go("/delete?id=cron")
    assert await api.node("cron")

    assert (await asked.press("Delete it for good")).text(".done") == "Deleted."

    late = await outcome.press("Record it", result="failed", notes="It ran twice")
    assert late.status == 404 and "It ran twice" in late.text("textarea")


async def test_an_edit_between_the_page_and_its_form_is_shown_too(go, api):
    await api.log("queue", status="PROPOSED", chosen="Kafka")
    page = await go("/node?id=queue")
    await api.update(
        (await api.decision("queue", "options { option { id } }"))["options"][0]["option"]["id"], label="Mail"
    )

    form = await page.follow("Accept")

    assert "Mail" in form.text("#changes ins") and (await form.press("Accept it")).status == 409


async def test_the_reason_for_a_replacement_is_shown_before_it_is_accepted_and_a_lost_race_is_said(go, api):
    await api.log("cron")
    for id in ("queue", "stream"):
        await api.log(id, status="PROPOSED")
        await api.supersede("cron", id, rationale=f"A {id} retries")

    for path in ("/inbox", "/node?id=queue", "/node?id=cron", "/accept?id=queue", "/decisions"):
        assert "A queue retries" in (await go(path)).text(), path
    await api.update("stream", status="ACTIVE")

    for path in ("/inbox", "/node?id=queue", "/accept?id=queue", "/decisions"):
        text = (await go(path)).text(".notice, .current")
        assert "but stream has done so meanwhile" in text and not re.search("(would|will|it) supersede", text), path
    assert "has been overtaken" in (await go("/node?id=cron")).text()
    assert (await go("/inbox")).texts(".resolve button:not([hidden])") == ["Reject"]


async def test_a_proposed_goal_is_rejected_reopened_and_accepted(go, api):
    await api.as_proposer().add("goal", "GOAL", label="Invoices on time")

    await (await (await go("/inbox")).press("Reject")).press("Reject it")
    assert await api.node("goal", "status") == {"status": "REJECTED"}
    await (await (await go("/node?id=goal")).follow("Reopen")).press("Reopen it")
    await (await go("/inbox")).press("Accept")

    assert await api.node("goal", "status") == {"status": "ACTIVE"}


async def test_deciding_keeps_the_page_and_the_filter_of_the_inbox(go, api):
    await api.log_all(
        [{"id": f"p{at}", "label": f"Plan {at}", "status": "PROPOSED", "tags": ["ci"]} for at in range(7)]
    )
    await api.log("other", status="PROPOSED")
    second = await (await go("/inbox?tag=ci")).follow("Older proposals")

    after_one = await second.press("Accept")
    after_both = await (await after_one.press("Reject")).press("Reject it")

    assert after_one.texts(".proposal .line a") == second.texts(".proposal .line a")[1:] != []
    assert len(after_both.texts(".proposal")) == 5 and after_both.url.params["tag"] == "ci"


async def test_a_proposer_edits_the_options_and_the_goal_of_its_own_proposal(http, key_for, api):
    await api.add("goal", "GOAL")
    await api.log("theirs", status="PROPOSED", chosen="Cron")
    await signed_in(http, await key_for(api.tenant, "PROPOSE"))
    proposal = await (await visit(http, "/log")).press("Propose it", label="A queue", chosen="Kafka")

    await (await (await proposal.follow("Kafka")).follow("Edit")).press("Save", label="RabbitMQ")
    form = await proposal.follow("Edit")
    for _ in range(2):
        await form.press("Save", option="Mail", option_because="Too slow", parent="goal")
    theirs = await (await (await visit(http, "/edit?id=theirs")).follow("Cron")).press("Save", label="Mine")

    [own, _] = await decisions(
        api, "options { chosen option { label } } edges(direction: INCOMING) { edges { from { id } } }"
    )
    assert [(one["option"]["label"], one["chosen"]) for one in own["options"]] == [("RabbitMQ", True), ("Mail", False)]
    assert (own["edges"]["edges"], theirs.status) == ([{"from": {"id": "goal"}}], 403)


async def test_a_rejected_learning_shows_its_new_notes_and_is_reopened(go, api):
    await api.note("Lunch is at noon", "learning")
    [learning] = await api.consolidated()
    await (await (await go(f"/node?id={learning['id']}")).follow("Reject")).press("Reject it", reason="It moved")
    await api.note("Lunch is at noon", author="another")
    await api.consolidated()

    page = await go(f"/node?id={learning['id']}")
    for text in (page.text(), (await go("/learnings?show=ended")).text()):
        assert "Since it was rejected, 1 more note has said the same" in text
    await (await page.follow("Reopen")).press("Reopen it")

    assert await api.learnings("evidenceCount") == [{"evidenceCount": 2}]
