"""Names a record as people cite it."""

import re
from pathlib import PurePosixPath

from decisis.core.graph.nodes import Node

_DIGITS = 12
_SPREADSHEET = re.compile(r"\.(csv|tsv|tab|xlsx|xlsm)\b", re.IGNORECASE)


def citation_of(decision: Node) -> str | None:
    return citation(decision.record_file or "", decision.record_number)


def citation(file: str, written: str | None) -> str | None:
    """Such as ADR 12, PEP 8 for the file pep-0008.rst, or No. 3 for the row of a sheet."""
    if (number := _as_integer(written)) is None:
        return written or None
    if _SPREADSHEET.search(file):
        return f"No. {number}"
    series = re.match(rf"([a-z]{{2,8}})[-_ ]?0*{number}(?!\d)", PurePosixPath(file).name, re.IGNORECASE)
    return f"{series[1].upper() if series else 'ADR'} {number}"


def _as_integer(number: str | None) -> int | None:
    return int(number) if number and number.isdecimal() and len(number) <= _DIGITS else None
