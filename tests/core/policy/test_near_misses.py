import pytest

from tests.support import Refused, tool


@pytest.mark.parametrize(
    ("condition", "context"),
    [
        ({"amount": {"$gt": 1000}}, {"amount": "5000"}),
        ({"orders": [{"total": 12.5}]}, {"orders": [{"total": "12.50"}]}),
        ({"agent.role": "intern"}, {"agent.role": "intern"}),
        ({"agent": {"role": "intern", "id": "x"}}, {"agent": {"id": "x"}, "agent.role": "intern"}),
    ],
)
@pytest.mark.parametrize("then", [tool(deny="a"), tool(allow="b")])
async def test_a_context_that_would_slip_past_a_rule_is_refused(api, condition, context, then):
    await api.apply({"if": condition, **then})

    with pytest.raises(Refused, match="INVALID: The rule r0 would apply"):
        await api.select(context=context)


async def test_a_near_miss_that_gains_no_tool_is_let_through(api):
    condition = {"amount": {"$gt": 1000}}
    await api.apply({"if": condition, **tool(deny="z", prefer="b")}, {"if": {"order": "77"}, **tool(deny="a")})

    assert (await api.select(context={"amount": "5000", "order": "77"}))["selectedTool"] == "b"


@pytest.mark.parametrize(
    "rule",
    [
        {"if": {"account": {"$nin": ["77"]}}},
        {"if": {"$not": {"account": {"$regex": "^7"}}}},
        {"exceptions": [{"account": "77"}]},
    ],
)
async def test_digits_that_a_rule_reads_as_text_are_no_near_miss(api, rule):
    await api.apply({**rule, **tool(deny="a")})

    assert (await api.select(context={"account": "77"}))["selectedTool"] == "a"


async def test_a_denied_tool_is_not_selected_in_another_letter_case(api):
    await api.apply(tool(deny="bash"))

    with pytest.raises(Refused, match="INVALID: The rules deny bash, from which Bash"):
        await api.select(candidates=["Bash", "make"])
