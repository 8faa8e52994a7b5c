"""Names a record as people cite it."""

import re
from pathlib import PurePosixPath

from decisis.core.decisions.origin import origin_of
from decisis.core.graph.nodes import Node

_DIGITS = 12
_SPREADSHEET = re.compile(r"\.(csv|tsv|tab|xlsx|xlsm)\b", re.IGNORECASE)


def number_of(decision: Node) -> int | None:
    number = origin_of(decision).number or ""
    return int(number) if number.isdecimal() and len(number) <= _DIGITS else None


def citation_of(decision: Node) -> str | None:
    """Such as ADR 12, PEP 8 for the file pep-0008.rst, or No. 3 for the row of a sheet."""
    origin, number = origin_of(decision), number_of(decision)
    if number is None:
        return origin.number or None
    if _SPREADSHEET.search(file := origin.file or ""):
        return f"No. {number}"
    series = re.match(rf"([a-z]{{2,8}})[-_ ]?0*{number}(?!\d)", PurePosixPath(file).name, re.IGNORECASE)
    return f"{series[1].upper() if series else 'ADR'} {number}"
