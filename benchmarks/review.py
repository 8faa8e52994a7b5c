"""Whether a review finds the decision that a proposal collides with, how often it warns wrongly, and what it costs."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import alternate, at_least, at_most, milliseconds, table
from benchmarks.plans import ordinary_plans, with_step
from benchmarks.service import Service, running

Json = dict[str, Any]

_SETBACKS = ("REJECTED_BEFORE", "FAILED_BEFORE", "REPLACED")
_SHOWN = "decision { id label metadata } passage { text heading }"
_REVIEW = f"""query($text: String!, $store: String!) {{
  review(proposal: $text, workspaces: [$store]) {{ findings {{ kind isWarning isStrong {_SHOWN} }} }}
}}"""
_PRECEDENTS = f"""query($text: String!, $store: String!) {{
  precedents(situation: $text, filter: {{workspaces: [$store]}}) {{ matches {{ {_SHOWN} }} }}
}}"""
_DECISIONS = """{ nodes(filter: {kinds: [DECISION]}, first: 1000) {
  nodes { id label status workspace ... on Decision { outcome options { chosen option { label } } } }
} }"""
_LOG = "mutation($input: DecisionInput!) { decisionLog(input: $input) { decision { id } %s } }"


def run(data: Path, scratch: Path) -> None:
    lines = (data / "review" / "proposals.jsonl").read_text(encoding="utf-8").splitlines()
    proposals = [json.loads(line) for line in lines]
    with running(scratch / "review") as service:
        service.import_path(data / "review" / "decisions.jsonl", "--workspace", "short")
        for folder in sorted({proposal["store"] for proposal in proposals} - {"short"}):
            service.import_path(data / "adr" / folder, "--workspace", folder)
        service.settle()
        rows = [*_quality(service, proposals), _word_for_word(service), *_plans(service, proposals)]
        rows += _times(service, proposals)
    table(f"Review of {len(proposals)} proposals", ["Measure", "Result"], rows)


def _findings(service: Service, text: str, store: str) -> list[Json]:
    return service.ask(_REVIEW, text=text, store=store)["findings"]


def _is_about(finding: Json, target: str) -> bool:
    decision = finding["decision"]
    return target in (decision["id"], Path(decision["metadata"].get("source", "")).name)


def _quality(service: Service, proposals: list[Json]) -> Iterator[list[object]]:
    for proposal in proposals:
        proposal["findings"] = findings = _findings(service, proposal["text"], proposal["store"])
        proposal["found"] = next((one for one in findings if _is_about(one, proposal.get("target"))), {})
    setbacks = [one for one in proposals if one["expect"] in _SETBACKS]
    colliding = setbacks + [one for one in proposals if one["expect"] == "CONTRADICTS"]
    harmless = [one for one in proposals if one not in colliding]
    unrelated = [one for one in proposals if one["expect"] == "UNRELATED"]

    found = sum(bool(one["found"]) for one in colliding)
    yield [f"the target is among three findings, for the {len(colliding)} that collide", at_least(found, 80, "d")]
    right = sum(one["found"].get("kind") == one["expect"] for one in setbacks)
    yield [f"with the right kind, for the {len(setbacks)} rejected, failed or replaced", at_least(right, 38, "d")]
    yield [f"with a warning, for those {len(setbacks)}", sum(one["found"].get("isWarning", 0) for one in setbacks)]
    silent = sum(not one["findings"] for one in unrelated)
    yield [f"no finding, for the {len(unrelated)} unrelated", at_least(silent, 20, "d")]
    warned = sum(any(finding["isWarning"] for finding in one["findings"]) for one in harmless)
    yield [f"a warning, on the {len(harmless)} that do not collide", at_most(warned, 4, "d")]


def _word_for_word(service: Service) -> list[object]:
    warned = []
    for decision in service.ask(_DECISIONS)["nodes"]:
        labels = [weighed["option"]["label"] for weighed in decision["options"] if not weighed["chosen"]]
        if decision["outcome"] == "FAILED" or decision["status"] in ("SUPERSEDED", "DEPRECATED", "REJECTED"):
            labels.append(decision["label"])
        for label in labels:
            findings = _findings(service, label, decision["workspace"])
            warned.append(any(one["isWarning"] and _is_about(one, decision["id"]) for one in findings))
    return [
        f"a warning, when each of {len(warned)} failed, replaced or rejected labels is proposed word for word",
        at_least(sum(warned), len(warned), "d"),
    ]


def _plans(service: Service, proposals: list[Json]) -> Iterator[list[object]]:
    """A hook tells only the strong findings."""
    plans = ordinary_plans()
    colliding = [one for one in proposals if one["expect"] in (*_SETBACKS, "CONTRADICTS")]
    told = 0
    for place, proposal in enumerate(colliding):
        around = plans[proposal["store"]]
        findings = _findings(
            service, with_step(around[place % len(around)], proposal["text"], place), proposal["store"]
        )
        told += any(one["isStrong"] and _is_about(one, proposal["target"]) for one in findings)
    yield [f"a hook tells the target, for those {len(colliding)} as one step of a plan", at_least(told, 70, "d")]
    for held_out, name in ((False, "on which the thresholds were chosen"), (True, "held out")):
        part = [(plan, store) for store, texts in ordinary_plans(held_out).items() for plan in texts]
        spoke = sum(any(one["isStrong"] for one in _findings(service, *plan)) for plan in part)
        yield [f"a hook speaks, on the {len(part)} ordinary plans {name}", at_most(spoke, len(part) // 20, "d")]


def _times(service: Service, proposals: list[Json]) -> Iterator[list[object]]:
    def asking(query: str):
        turns = itertools.cycle({"text": one["text"], "store": one["store"]} for one in proposals)
        return lambda: milliseconds(lambda: service.ask(query, **next(turns)))

    def logging(selection: str):
        turns = itertools.cycle({"label": one["text"], "workspace": "logged"} for one in proposals)
        return lambda: milliseconds(lambda: service.ask(_LOG % selection, input=next(turns)))

    times = alternate({"review": asking(_REVIEW), "precedents": asking(_PRECEDENTS)}, 5, rounds=len(proposals) * 3 // 5)
    times |= alternate({"log": logging(""), "reviewed": logging("review { more }")}, 10, 10, between=service.settle)
    steps = re.findall(r"^- .*", "".join(ordinary_plans()["short"]), re.MULTILINE)[:20]
    times |= alternate({"plan": lambda: milliseconds(lambda: _findings(service, "\n".join(steps), "short"))}, 5, 5)
    yield ["`review`, median / p95 in ms", times["review"]]
    yield ["`review` of a plan of 20 steps, median / p95 in ms", times["plan"]]
    yield ["`precedents`, median / p95 in ms", times["precedents"]]
    yield ["the ratio of the medians", at_most(times["review"].p50 / times["precedents"].p50, 1.3)]
    yield ["`decisionLog`, median / p95 in ms", times["log"]]
    yield ["`decisionLog` with `review`, median / p95 in ms", times["reviewed"]]
