"""The select_tool and tool_feedback tools."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from decisis.agents.tools.formatting import labelled, lines, whole_id
from decisis.agents.tools.parameters import Choice, Object, Parameters, Subjects, Texts, UnusedWorkspace
from decisis.agents.tools.tool import Caller, Reply, writes
from decisis.client import operations
from decisis.model.defaults import without_none
from decisis.model.ids import new_id
from decisis.model.text import count


def _one_name_at_most(value: object) -> object:
    """Taken for one name, "bash, curl" would get past a rule that denies bash."""
    if isinstance(value, str) and not re.match(r'\s*\[\s*"', value) and re.search(r"[,;\[\s]", value.strip()):
        raise ValueError('must be a JSON list, such as ["bash", "curl"]')
    return value


class SelectTool(Parameters):
    context: Object[dict[str, object]] = Field(description='Your situation, such as {"intent": "deploy"}')
    candidates: Annotated[Texts, BeforeValidator(_one_name_at_most)] = Field(
        description="The names of the tools you could call"
    )
    run_id: str | None = Field(None, description="The same for all steps of one task")
    subjects: Subjects = None
    strict: bool = Field(True, description="False drops allow lists that leave nothing; denies always hold")
    workspace: Annotated[str | None, Field(description="Whose rules. Default: the configured one")] = None


@writes(idempotent=False)
async def select_tool(caller: Caller, given: SelectTool) -> Reply:
    """Before a step that several tools could do, or that is risky, ask the team's rules which are allowed and which
    comes first. Use only an allowed one; on an error, none is. The choice is recorded."""
    workspace = given.workspace or caller.policy_workspace
    input = without_none(
        context=given.context,
        candidates=given.candidates,
        runId=given.run_id,
        subjects=given.subjects,
        strict=given.strict,
        workspace=workspace,
        # A model must not escape the rules by naming a workspace that has none.
        orDefault=workspace != "default",
        author=caller.author,
        idempotencyKey=new_id(),
    )
    selection = (await caller.ask(operations.TOOL_SELECT, input=input))["toolSelect"]["selection"]
    choice = selection["choice"]
    text = lines(
        labelled("Selected:", choice["selected"]) or "No tool is allowed.",
        labelled("Allowed, best first:", ", ".join(choice["ordered"])),
        labelled("Denied:", ", ".join(f"{one['name']} ({one['reason']})" for one in choice["denied"])),
        labelled("Fallback:", choice["fallback"]["applied"] and choice["fallback"]["reason"]),
        f"ID: {selection['id']}",
    )
    return Reply(text, {"decision_id": selection["id"], "workspace": selection["workspace"], **choice})


class ToolFeedback(Parameters):
    decision_id: str = Field(description="The ID from select_tool")
    outcome: Choice[Literal["positive", "negative", "neutral"]]
    note: str | None = None
    workspace: UnusedWorkspace = None


@writes(idempotent=True)
async def tool_feedback(caller: Caller, given: ToolFeedback) -> Reply:
    """Say how the tool that select_tool chose worked out, which raises or lowers the rules behind the choice."""
    input = without_none(
        selection=given.decision_id, outcome=given.outcome.upper(), note=given.note, actor=caller.author
    )
    rules = (await caller.ask(operations.TOOL_FEEDBACK, input=input))["toolFeedback"]["ruleIds"]
    text = f"Feedback recorded: {given.outcome}, for {count(len(rules), 'rule')}\nID: {whole_id(given.decision_id)}"
    return Reply(text, {"decision_id": given.decision_id, "outcome": given.outcome, "updated_rules": len(rules)})
