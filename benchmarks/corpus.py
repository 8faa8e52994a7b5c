"""Any number of short decisions, long records and questions, cut at random but repeatably from the PEPs and EIPs."""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

SMALL_WORKSPACE = "small"
RARE_TAG = "rare"
LONG_RECORD_WORDS = 2_000
_DATES = 100_000
_FIRST_DAY = datetime(2021, 1, 1, tzinfo=UTC)


def read_records(data: Path, name: str) -> list[dict[str, Any]]:
    with (data / "precedents" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


class Corpus:
    def __init__(self, data: Path) -> None:
        texts = (
            f"{one['context']} {one['rationale']}".split()
            for name in ("peps", "eips")
            for one in read_records(data, name)
        )
        self._texts = [words for words in texts if len(words) >= 60]
        self._chance = random.Random(0)

    def decision(self, number: int) -> dict[str, Any]:
        """Of 30 to 40 words. One in a hundred failed, another has the rare tag, and ten are in the small workspace."""
        chance = random.Random(number)
        words = chance.choice(self._texts)
        return {
            "id": f"d{number}",
            "label": _cut(chance, words, 6),
            "context": _cut(chance, words, chance.randint(14, 24)),
            "rationale": _cut(chance, words, 10),
            "outcome": "FAILED" if number % 100 == 7 else chance.choice(["SUCCESSFUL", "PENDING"]),
            "informedBy": [f"d{chance.randrange(number)}" for _ in range(chance.choice([0, 0, 1, 2]) if number else 0)],
            "subjects": [f"customer:{number % 100}"],
            "tags": [RARE_TAG] if number % 100 == 13 else [],
            "workspace": SMALL_WORKSPACE if number < 10_000 and number % 1_000 == 500 else f"team-{number % 5}",
            "createdAt": (_FIRST_DAY + timedelta(minutes=20 * (number % _DATES))).isoformat(),
        }

    def long_record(self, number: int) -> dict[str, Any]:
        """A decision with sections of three paragraphs, each of 30 to 55 words, until it has 2,000 words."""
        chance, decision = random.Random(number), self.decision(number)
        sections: list[str] = []
        while sum(len(text.split()) for text in (text_of(decision), *sections)) < LONG_RECORD_WORDS:
            words = chance.choice(self._texts)
            paragraphs = [_cut(chance, words, chance.randint(30, 55)) for _ in range(3)]
            sections.append("\n\n".join([f"## {_cut(chance, words, 3)}", *paragraphs]))
        return decision | {"content": "\n\n".join(sections)}

    def question(self) -> str:
        """A sentence of 12 to 20 words, and a new one each time."""
        return _cut(self._chance, self._chance.choice(self._texts), self._chance.randint(12, 20))


def text_of(decision: dict[str, Any]) -> str:
    return "\n".join(decision[field] for field in ("label", "context", "rationale"))


def _cut(chance: random.Random, words: list[str], length: int) -> str:
    start = chance.randrange(len(words) - length)
    return " ".join(words[start : start + length])
