ACME = "customer:acme"


async def test_an_agent_names_a_subject_and_then_finds_only_that(agent, api):
    for subject in ("Customer:Acme", "customer:acme-labs"):
        why = {"context": "The order came a week late", "rationale": "It was our mistake"}
        await agent.call("log_decision", action="refunded_order", subjects=subject, **why)
    await api.indexed()

    found = await agent.call("find_precedent", situation="The order came late", subject=ACME)
    recalled = await agent.call("recall", query="The order came late", subject=ACME)
    listed = await agent.call("query_decisions", query_type="recent_decisions", subject=ACME)
    reviewed = await agent.call("review", proposal="Refund the order that came late", subjects=[ACME])

    assert all("Customer:Acme" in one.text and "acme-labs" not in one.text for one in (found, recalled))
    assert listed.text.count("refunded") + listed.text.count("Refunded") == 1
    assert 'also about "Customer:Acme"' in reviewed.text.splitlines()[1]
