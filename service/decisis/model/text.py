"""Makes labels and options from longer texts, and shortens lists for messages."""

import json
import re
from collections.abc import Sequence

_SNAKE_CASE = re.compile(r"[^\W_A-Z]+(?:_[^\W_A-Z]+)+")


def headline(text: str, length: int = 120) -> str:
    """Returns the first line of a text that is not blank, shortened at a word."""
    line = " ".join(text.strip().splitlines()[0].split())
    if len(line) <= length:
        return line
    cut = line[: length - 1]
    return (cut.rpartition(" ")[0] if " " in cut[length // 2 :] else cut) + "…"


def decision_title(label: str, action: str | None, context: str | None) -> str:
    """Many decisions share an action such as `approved_refund`, so it is shown as words, with the situation."""
    if not (_SNAKE_CASE.fullmatch(label) or (label == action and label.isalpha() and label.islower())):
        return label
    name = label.replace("_", " ").capitalize()
    return f"{name}: {headline(' '.join(context.split()), 100)}" if context and context.strip() else name


def label_and_content(text: str) -> dict[str, str]:
    """A text that does not fit a label becomes the content, under its headline."""
    from decisis.model.limits import LABEL_LENGTH  # It loads Pydantic, for which a hook has no time.

    fits = len(text) <= LABEL_LENGTH and len(text.splitlines()) == 1
    return {"label": text} if fits else {"label": headline(text), "content": text}


def option_from(text: str) -> dict[str, str]:
    """Reads a typed option, such as `Kafka: too much to run`, as an OptionInput. The reason may be left out."""
    label, _, rationale = (part.strip() for part in text.partition(": "))
    return {"label": label, "rationale": rationale} if rationale else {"label": label}


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """Joins the first names with commas, and says how many it left out."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def empty_workspace_note(name: str) -> str:
    """A review says this, and a hook that has said as much in its briefing leaves it out."""
    return f"The workspace {json.dumps(name, ensure_ascii=False)} holds no decision. Check its name, or import some."
