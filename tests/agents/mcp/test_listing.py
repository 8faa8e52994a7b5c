import json
import re

import pytest

from decisis.agents.mcp.listing import read_listing
from decisis.model.errors import Invalid

# The list is paid for in every prompt.
BUDGET = 25_000
NAMES = {
    "log_decision": "action context rationale memoriesConsidered query alternativesConsidered isException exceptionType setsPrecedent policyApplied confidence outcome outcomeNotes domain importance supersedesDecisionId revisitAfter revisitReason participants approvedBy userId parentId tags workspace",
    "find_precedent": "situation outcomeWanted includeExceptions domain includeChain topK userId workspace",
    "get_decision_context": "decisionId includeChain includeReplay userId workspace",
    "update_decision_outcome": "decisionId outcome outcomeNotes outcomeMetrics userId workspace",
    "recall": "query topK userId filters decisionsOnly workspace",
    "add_node": "kind label parent_id edge_type rationale confidence status result workspace",
    "update_node": "id label status rationale confidence revisit_after workspace",
    "link": "from_id to_id edge_type workspace",
    "supersede": "old_id new_id rationale split workspace",
    "track_record": "policy subject domain tags since workspace",
    "query_decisions": "query_type node_id from_id to_id limit workspace",
    "briefing": "decision_limit workspace",
    "observe": "content category tags workspace",
    "explore": "content area relevance tags workspace",
    "deviation": "content expected actual impact tags workspace",
    "decision": "decision rationale alternatives confidence tags workspace",
    "done": "task outcome quality goal_id tags workspace",
    "learning": "content tags workspace",
    "feedback": "learning_id useful reason",
    "context": "topic tags file_patterns limit min_confidence workspace",
    "learnings": "category status tags min_confidence max_confidence limit workspace",
    "select_tool": "context candidates run_id strict workspace",
    "tool_feedback": "decision_id outcome note",
}


def test_the_names_that_prompts_rely_on_are_all_there():
    offered = {tool["name"]: set(tool["inputSchema"]["properties"]) for tool in read_listing().tools}

    assert {name: set(parameters.split()) - offered[name] for name, parameters in NAMES.items()} == {
        name: set() for name in NAMES
    }


def test_the_list_of_tools_is_within_its_budget():
    assert (
        sum(len(tool["name"] + tool["description"] + json.dumps(tool["inputSchema"])) for tool in read_listing().tools)
        < BUDGET
    )


def test_the_core_tools_are_within_theirs_and_cover_deciding_outcomes_notes_and_recall():
    core = read_listing(["core"])
    schemas = {tool["name"]: tool["inputSchema"] for tool in core.tools}

    assert (
        sum(len(tool["name"] + tool["description"] + json.dumps(tool["inputSchema"])) for tool in core.tools) <= 10_000
    )
    assert schemas.keys() >= {"log_decision", "review", "update_decision_outcome", "observe", "context", "recall"}
    assert all(set(schema.get("required", ())) <= schema["properties"].keys() for schema in schemas.values())
    assert {word for word in re.findall(r"\w+", core.instructions) if "_" in word} <= schemas.keys()


def test_a_group_beside_the_core_gives_its_tools_once_and_whole():
    tools = read_listing(["decisions", "core"]).tools

    assert [tool["name"] for tool in tools] == [tool["name"] for tool in read_listing(["core"]).tools]
    assert tools[0] == read_listing().tools[0]


def test_groups_narrow_the_tools_the_prompts_and_the_instructions():
    listing = read_listing([" Decisions"])

    assert ({tool["name"] for tool in listing.tools}, listing.prompts) == ({*list(NAMES)[:5], "review"}, [])
    assert "add_node" not in listing.instructions
    with pytest.raises(Invalid, match=r"'graf'.*decisions, graph"):
        read_listing(["graf"])
