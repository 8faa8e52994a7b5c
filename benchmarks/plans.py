"""What a hook tells of a whole plan: the step that collides with a decision, and nothing if the plan is ordinary."""

import re
from collections import defaultdict
from pathlib import Path


def ordinary_plans(held_out: bool = False) -> dict[str, list[str]]:
    """By workspace."""
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("=== held out\n")[held_out]
    _, *parts = re.split(r"^=== (\S+)\n", text, flags=re.MULTILINE)
    plans = defaultdict(list)
    for store, plan in zip(parts[::2], parts[1::2], strict=True):
        plans[store].append(plan)
    return plans


def with_step(plan: str, step: str, place: int) -> str:
    lines = plan.splitlines()
    steps = [index for index, line in enumerate(lines) if re.match(r"-|\d+\.", line)]
    index = steps[place % len(steps)]
    return "\n".join([*lines[: index + 1], f"{lines[index].split()[0]} {step}", *lines[index + 1 :]])
