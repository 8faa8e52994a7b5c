"""How good the precedents are: on questions about ADRs, the citations of the PEPs and EIPs, and short cases."""

import json
import math
import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.corpus import read_records
from benchmarks.measure import at_least, note, table
from benchmarks.service import Service, running

SPARSE_SHARE = 0.1
_AT_ONCE = 4
_FIND = """query($situation: String!, $filter: PrecedentFilter, $first: Int!) {
  precedents(situation: $situation, filter: $filter, first: $first) { matches { decision { id } } }
}"""
_QUOTE = """query($situation: String!) {
  precedents(situation: $situation, first: 3) { matches { passage { text } decision { workspace metadata } } }
}"""
_LINK = "mutation($edges: [EdgeInput!]!) { graphAdd(edges: $edges) { userErrors { code message } } }"
_SUPERSEDE = "mutation($old: ID!, $new: ID!) { nodeSupersede(old: $old, new: $new, split: true) { userErrors { code message } } }"


def run(data: Path, scratch: Path) -> None:
    _questions(data, scratch / "adr")
    _cases(json.loads((data / "notes" / "cases.json").read_text(encoding="utf-8")), scratch / "cases")
    peps, eips = (_citations(read_records(data, name), scratch / name) for name in ("peps", "eips"))
    table(
        "Precedent on real records",
        ["Measure", "PEPs", "EIPs"],
        [
            ["nDCG@10", at_least(peps["all"], 0.60, ".3f"), at_least(eips["all"], 0.64, ".3f")],
            ["nDCG@10, a tenth of the citations loaded", f"{peps['sparse']:.3f}", f"{eips['sparse']:.3f}"],
            ["nDCG@10, no edges loaded", at_least(peps["none"], 0.56, ".3f"), at_least(eips["none"], 0.33, ".3f")],
            [
                "own context finds the record first",
                at_least(peps["own"], 0.97, ".1%"),
                at_least(eips["own"], 0.97, ".1%"),
            ],
        ],
    )


def _find(service: Service, situation: str, first: int, **filter: Any) -> list[str]:
    return [
        match["decision"]["id"]
        for match in service.ask(_FIND, situation=situation, filter=filter, first=first)["matches"]
    ]


def _find_each(service: Service, searches: Sequence[tuple[str, dict[str, Any]]], first: int) -> list[list[str]]:
    """Several at once, so that the model and Neo4j do not wait for each other."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(lambda search: _find(service, search[0], first, **search[1]), searches))


def _questions(data: Path, home: Path) -> None:
    """Each question is asked across all of the folders, and its anchor is looked for in the right record's passage."""
    lines = (data / "review" / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line) for line in lines]
    places, anchored = [], []
    with running(home) as service:
        for folder in sorted({question["store"] for question in questions}):
            service.import_path(data / "adr" / folder, "--workspace", folder)
        service.settle()
        for question in questions:
            for place, match in enumerate(service.ask(_QUOTE, situation=question["question"])["matches"]):
                decision = match["decision"]
                if (decision["workspace"], Path(decision["metadata"]["source"]).name) == (
                    question["store"],
                    question["target"],
                ):
                    places.append(place)
                    if " ".join(question["anchor"].split()) in " ".join(match["passage"]["text"].split()):
                        anchored.append(place)
    table(
        f"{len(questions)} questions about ADRs",
        ["Measure", "Result"],
        [
            ["the right record is first", at_least(places.count(0), 36, "d")],
            ["it is in the top three", at_least(len(places), 45, "d")],
            ["it is in the top three, and its passage holds the anchor", at_least(len(anchored), 28, "d")],
            ["it is first, and its passage holds the anchor", anchored.count(0)],
        ],
    )


def _citations(records: list[dict[str, Any]], home: Path) -> dict[str, float]:
    edges = [{"from": cited, "to": record["id"], "type": "INFORMED"} for record in records for cited in record["cites"]]
    scores = {}
    with running(home) as service:
        service.import_records({**record, "cites": [], "supersedes": []} for record in records)
        scores["none"] = _ndcg(service, records)

        service.ask(_LINK, edges=random.Random(0).sample(edges, int(len(edges) * SPARSE_SHARE)))
        scores["sparse"] = _ndcg(service, records)

        service.ask(_LINK, edges=edges)
        for record in records:
            for old in record["supersedes"]:
                service.ask(_SUPERSEDE, old=old, new=record["id"])
        service.settle()
        scores["all"] = _ndcg(service, records)
        own = _find_each(service, [(record["context"], {}) for record in records], 1)
        scores["own"] = mean(found == [record["id"]] for record, found in zip(records, own, strict=True))
    note(f"{home.name}: {scores}")
    return scores


def _ndcg(service: Service, records: list[dict[str, Any]]) -> float:
    """Each record that cites asks with its context, as of the day it was made."""
    citing = [record for record in records if record["cites"]]
    searches = [(record["context"], {"before": record["created"], "minSimilarity": 0}) for record in citing]
    scores = []
    for record, found in zip(citing, _find_each(service, searches, 10), strict=True):
        relevant = {*record["cites"], *record["supersedes"]}
        gain = sum(1 / math.log2(place + 2) for place, id in enumerate(found) if id in relevant)
        scores.append(gain / sum(1 / math.log2(place + 2) for place in range(min(10, len(relevant)))))
    return mean(scores)


def _cases(cases: dict[str, Any], home: Path) -> None:
    with running(home) as service:
        service.import_records(cases["decisions"])
        found = [(_find(service, query["situation"], 5), query["relevant"]) for query in cases["queries"]]
        empty = [not _find(service, situation, 5) for situation in cases["novel"]]
    table(
        "Precedent on short cases",
        ["Measure", "Result"],
        [
            [
                "a right decision first",
                at_least(mean(bool(ids) and ids[0] in right for ids, right in found), 0.75, ".1%"),
            ],
            ["the best one in the top five", at_least(mean(right[0] in ids for ids, right in found), 0.90, ".1%")],
            ["empty for 10 unrelated situations", at_least(sum(empty[:10]), 9, "d")],
            ["empty for 10 new situations in the same company", at_least(sum(empty[10:]), 6, "d")],
        ],
    )
