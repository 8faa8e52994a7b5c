async def test_the_history_of_a_decision_says_who_changed_which_part(go, api):
    await api.log("tls", chosen="TLS 1.3 only", alternatives=["Any version"])
    chosen, other = (one["option"]["id"] for one in (await api.decision("tls", "options { option { id } }"))["options"])
    await api.update(chosen, label="TLS 1.0 only", rationale="Old clients", author="mallory")
    await api.outcome("tls", "PARTIAL", notes="Two clients broke", author="ops")
    await api.delete(other)

    lines = (await go("/history?id=tls")).texts(".history li")

    assert "Removed a rejected option: a deleted record" in lines[0]
    assert "ops" in lines[1] and "Added an outcome: Two clients broke" in lines[1]
    assert "mallory" in lines[2] and "Edited the chosen option: TLS 1.3 1.0 only" in lines[2]
    assert "Edited the chosen option, “TLS 1.0 only” (why): Old clients" in lines[2]
