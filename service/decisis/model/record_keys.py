"""What a record is recognized by, while its decision is stored and after that is deleted."""

import re
from collections.abc import Mapping
from functools import lru_cache

from decisis.model.records import TEXTS, digest
from decisis.model.vocabulary import is_stage_folder

_ONLY_A_NUMBER = re.compile(r"[a-z]{0,8}[-_ .#]*\d+", re.IGNORECASE)


@lru_cache(maxsize=1024)
def family(collection: str) -> str:
    """Folders such as accepted/ and implemented/ count as one."""
    return "/".join(name for name in collection.split("/") if not is_stage_folder(name))


def is_only_a_number(name: str) -> bool:
    return _ONLY_A_NUMBER.fullmatch(name) is not None


def traces(workspace: str, collection: str, name: str, number: str | None, digests: Mapping[str, str]) -> set[str]:
    """Hashes that are kept among the deleted ids. A record that has one of them is the deleted one."""
    label, date, texts = digests.get("label"), digests.get("date"), [digests.get(field) for field in TEXTS]
    keys = [
        None if is_only_a_number(name) else ["name", name],
        ["title", label, date],
        ["number", number or name, label],
        ["text", number or name, texts] if any(texts) else None,
    ]
    return {f"record:{digest([workspace, family(collection), key])}" for key in keys if key}


def has_traces(id: str) -> str:
    """Kept with them. A deleted id that lacks it is all that is known of its record."""
    return f"record:{digest(id)}"
